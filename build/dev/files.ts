/** The built file that grows after each good build of the page, for the app to watch. */
export const PAGE_BUILT_FILE = 'page-built';
