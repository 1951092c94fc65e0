// Starts the command: as PID 1 inside the sandbox, or as a subreaper where it runs direct.
#include "init.h"
#include <err.h>
#include <fcntl.h>
#include <linux/keyctl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { PAYLOAD_FD = 4 };

// The kernel's own limit counts threads. It only has to hold a fork bomb until the next census.
static const long THREADS_PER_PROCESS = 16;

static void limit_threads(rlim_t threads) {
  struct utsname kernel;
  // Older kernels count every thread of the user's, and not just this namespace's.
  if (threads == 0 || uname(&kernel) < 0 || strverscmp(kernel.release, "5.14") < 0) return;
  setrlimit(RLIMIT_NPROC, &(struct rlimit){threads, threads});
}

static void offer_payload(Frame payload) {
  int fd = memfd_create("payload", 0);
  if (fd < 0 || pwrite(fd, payload.bytes, payload.size, 0) != (ssize_t)payload.size) {
    err(1, "cannot pass the command's text");
  }
  move_fd(fd, PAYLOAD_FD);
}

static void restore_signals(void) {
  sigset_t none;
  sigemptyset(&none);
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void become_command(Frame command, Frame payload, int errors_fd, int failure_fd) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  if (isatty(OUTPUT_FD)) {
    tcsetpgrp(OUTPUT_FD, getpid());
    dup2(OUTPUT_FD, STDIN_FILENO);
  }
  restore_signals();
  if (payload.size > 0) offer_payload(payload);

  limit_threads(number_field(command, "max_processes") * THREADS_PER_PROCESS);

  char *cwd = field(command, "cwd");
  char **argv = fields(command, "arg");
  if (chdir(cwd) < 0) {
    dprintf(failure_fd, "cannot enter %s: %m", cwd);
    _exit(1);
  }
  dup2(errors_fd, STDERR_FILENO);
  environ = fields(command, "env");
  execvp(argv[0], argv);
  dprintf(failure_fd, "cannot run %s: %m", argv[0]);
  _exit(1);
}

static pid_t start(Frame command, Frame payload, int errors_fd) {
  int failure[2];
  if (pipe2(failure, O_CLOEXEC) < 0) err(1, "cannot make a pipe");
  pid_t shell = fork();
  if (shell < 0) err(1, "cannot fork");
  if (shell == 0) become_command(command, payload, errors_fd, failure[1]);

  // The pipe closes empty at a successful exec.
  close(failure[1]);
  char cause[4096] = {0};
  if (read(failure[0], cause, sizeof cause - 1) > 0) errx(1, "%s", cause);
  close(failure[0]);
  return shell;
}

void run_command(void) {
  // Or the command could reach the reports through /proc, and forge its own ending.
  prctl(PR_SET_DUMPABLE, 0);
  for (int fd = ORDERS_FD; fd <= VIEWS_LEASE_FD; fd++) fcntl(fd, F_SETFD, FD_CLOEXEC);
  close_from(FIRST_BIND_FD);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);

  Frame command = read_frame();
  Frame payload = read_frame();
  check_spare(command);
  close(REFRESH_FD);
  restrict_sockets(command);
  open_git_gate(command);
  // No namespace covers the login's keyring, where Kerberos and others keep secrets.
  if (getpid() == 1) syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL);

  // The init leads the terminal's session, so that the shell's exit hangs up on nobody.
  if (isatty(OUTPUT_FD) && ioctl(OUTPUT_FD, TIOCSCTTY, 0) < 0) err(1, "cannot take the terminal");
  int errors_fd = field(command, "split") ? ERRORS_FD : OUTPUT_FD;
  // The command can run, and even kill the init, before its start is reported.
  dprintf(REPORTS_FD, "forking\n");
  pid_t shell = start(command, payload, errors_fd);
  dprintf(REPORTS_FD, "started\n");
  supervise(command, shell, errors_fd);
}
