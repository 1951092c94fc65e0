/** One finding of `watchdeck doctor`. */
export interface Check {
  name: string;
  status: 'ok' | 'warning' | 'error';
  detail: string;
  fix?: string;
}
