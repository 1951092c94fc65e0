/** Set as `data-tone`, it gives an element and its children the colour `var(--tone)`. */
export type Tone = 'neutral' | 'info' | 'success' | 'warning' | 'danger';
