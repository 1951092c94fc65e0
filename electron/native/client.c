// Runs a confined agent client. Unlike a command it stays on the user's terminal and in their job,
// so that resizes, Ctrl-C and Ctrl-Z reach it as they do outside.
#include "init.h"
#include <endian.h>
#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/keyctl.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// `ioctl` as 32-bit and x32 programs number it.
enum { IOCTL_32_BIT = 54, IOCTL_X32 = 0x40000000 | 514 };

static sigset_t forwarded_signals(void) {
  const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  sigset_t signals;
  sigemptyset(&signals);
  for (size_t at = 0; at < sizeof numbers / sizeof *numbers; at++) sigaddset(&signals, numbers[at]);
  return signals;
}

// Ctrl-C would end bubblewrap, and its death kills the client before that can restore the terminal.
void exec_with_signals_blocked(char **argv) {
  sigset_t signals = forwarded_signals();
  sigprocmask(SIG_BLOCK, &signals, NULL);
  execv(argv[0], argv);
  err(1, "cannot run %s", argv[0]);
}

// These two requests put text in a terminal's input, which the user's shell would then run.
static void forbid_typing(void) {
  // The kernel heeds only the lower half of the request.
  const int request = offsetof(struct seccomp_data, args[1]) + (BYTE_ORDER == BIG_ENDIAN ? 4 : 0);
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, IOCTL_32_BIT, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, IOCTL_X32, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, request),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, TIOCSTI, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, TIOCLINUX, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = {.len = sizeof filter / sizeof *filter, .filter = filter};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) < 0) {
    err(1, "cannot keep the client from typing into the terminal");
  }
}

static _Noreturn void become_client(char **argv) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  execv(argv[0], argv);
  err(127, "cannot run %s", argv[0]);
}

static void reap(pid_t client) {
  int status;
  for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended == client) _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  }
}

// PID 1 of the sandbox. It says that the mounts are there, and starts the client on one frame.
void run_client(char **argv) {
  sigset_t awaited = forwarded_signals();
  sigaddset(&awaited, SIGCHLD);
  sigprocmask(SIG_BLOCK, &awaited, NULL);
  if (write(ORDERS_FD, "\n", 1) != 1) errx(1, "the launch went away");
  restrict_sockets(read_frame());
  close_from(STDERR_FILENO + 1);
  syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL);
  forbid_typing();

  pid_t client = fork();
  if (client < 0) err(1, "cannot fork");
  if (client == 0) become_client(argv);
  for (;;) {
    siginfo_t signal;
    if (sigwaitinfo(&awaited, &signal) < 0) continue;
    if (signal.si_signo == SIGCHLD) reap(client);
    // A sender outside has no id here. The terminal's signals reach the client by themselves.
    else if (signal.si_code == SI_USER && signal.si_pid == 0) kill(client, signal.si_signo);
  }
}
