import './app/forbid-eval';
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/app';
import { followLastSteps } from './features/overview/last-steps';
import { openOnOverview } from './features/overview/open-on-overview';
import { keepASessionSelected } from './features/sessions/session-list';
import { connectToHosts } from './stores/connect';
import { followProgress } from './stores/progress';
import { followTranscript } from './stores/transcript';
import { followViewRequests } from './stores/view-requests';

keepASessionSelected();
openOnOverview();
followTranscript();
followProgress();
followLastSteps();
followViewRequests();
connectToHosts();

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
