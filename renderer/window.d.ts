interface Window {
  watchdeck: import('@shared/api/desktop-bridge').DesktopBridge;
}

declare module '*.module.css' {
  const classes: Record<string, string>;
  export default classes;
}

declare module '*.css';
