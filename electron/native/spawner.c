// Forks one init for each byte on stdin. A fork of the supervisor itself stalls it for longer than
// a whole confined command takes; a fork of this small process costs almost nothing.
#include "init.h"
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

// Above the launch's own descriptors, so that making those cannot overwrite one of these.
enum { ANSWER_FD = 20, ORDERS_WRITER_FD };

// Fewer wake-ups of the supervisor under heavy output. A refusal only costs speed.
static const int OUTPUT_PIPE_BYTES = 256 * 1024;

static void make_pipe_to_supervisor(int fd) {
  int ends[2];
  if (pipe(ends) < 0) err(1, "cannot make a pipe");
  close(ends[0]);
  move_fd(ends[1], fd);
}

static void make_descriptors(void) {
  int orders[2];
  if (pipe(orders) < 0) err(1, "cannot make a pipe");
  // Without a writer, the pipe would read as ended before the supervisor has opened it.
  move_fd(orders[1], ORDERS_WRITER_FD);
  move_fd(orders[0], ORDERS_FD);
  move_fd(open("/dev/null", O_RDONLY), STDIN_FILENO);
  make_pipe_to_supervisor(OUTPUT_FD);
  make_pipe_to_supervisor(DIAGNOSTICS_FD);
  make_pipe_to_supervisor(REPORTS_FD);
  make_pipe_to_supervisor(ERRORS_FD);
  fcntl(OUTPUT_FD, F_SETPIPE_SZ, OUTPUT_PIPE_BYTES);
}

static _Noreturn void launch(pid_t spawner) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != spawner) _exit(1);
  signal(SIGCHLD, SIG_DFL);
  setsid();
  if (dup2(STDOUT_FILENO, ANSWER_FD) < 0) err(1, "cannot answer the supervisor");
  make_descriptors();
  dprintf(ANSWER_FD, "%d\n", getpid());

  Frame wrapper = read_frame();
  // From here on, the end of the orders tells of the supervisor's death.
  close_from(LEASE_FD);
  prctl(PR_SET_PDEATHSIG, 0);

  char *terminal = field(wrapper, "terminal");
  if (terminal) {
    int fd = open(terminal, O_RDWR | O_NOCTTY);
    if (fd < 0) err(1, "cannot open %s", terminal);
    move_fd(fd, OUTPUT_FD);
  }
  enter_wrapper(wrapper);
  run_command();
}

void serve_launches(void) {
  // node-pty's descriptors leak into every child, and would let a command type into a terminal.
  close_from(STDERR_FILENO + 1);
  signal(SIGCHLD, SIG_IGN);
  pid_t spawner = getpid();
  char request;
  while (read(STDIN_FILENO, &request, 1) == 1) {
    pid_t child = fork();
    if (child == 0) launch(spawner);
    if (child < 0) dprintf(STDOUT_FILENO, "cannot fork: %m\n");
  }
  _exit(0);
}
