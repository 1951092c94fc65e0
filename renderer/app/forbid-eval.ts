import { z } from 'zod';

// Zod tries `new Function` as it builds its first schema, which the content policy reports.
z.config({ jitless: true });
