/**
 * Starts a line whose programs meet the error that a name meets in the sandbox. No test may look a
 * name up, so the C library's look-up is replaced, and the programs are given loopback only.
 */
export const WITH_FAILING_LOOKUPS = `[ -e lookups.so ] ||
  printf '#include <netdb.h>\\nint fail() __asm__("getaddrinfo"); int fail() { return EAI_AGAIN; }' |
  cc -shared -fPIC -xc -o lookups.so -; export LD_PRELOAD=$PWD/lookups.so;`;
