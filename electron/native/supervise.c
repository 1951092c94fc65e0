// Watches a started command until every one of its processes is gone, and reports how it ended.
#include "init.h"
#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// After the shell exits, a `tee` behind it gets a moment to finish, and longer while it is working.
enum { SETTLE_MS = 100, BUSY_SETTLE_MS = 1000 };
enum { TICK_MS = 25, FOREVER = -1 };
static const long MIB = 1024 * 1024;

static struct {
  pid_t shell;
  int status;
  bool shell_ended;
  bool all_ended;
  bool stop_ordered;
  char exceeded[48]; // " SETTING LIMIT" for the last report, or empty
  struct pollfd children, orders;
} run;

static long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void reap(void) {
  struct signalfd_siginfo notice;
  while (read(run.children.fd, &notice, sizeof notice) > 0) continue;
  int status;
  pid_t child;
  while ((child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0) {
    if (child != run.shell || run.shell_ended) continue;
    if (!WIFSTOPPED(status)) {
      run.status = status;
      run.shell_ended = true;
    } else if (WSTOPSIG(status) == SIGTSTP) {
      // There is no prompt to come back to after Ctrl-Z.
      kill(-run.shell, SIGCONT);
    }
  }
  run.all_ended = child < 0;
}

static void obey(void) {
  char order;
  if (read(ORDERS_FD, &order, 1) != 1) {
    // The supervisor has died.
    run.orders.fd = -1;
    run.stop_ordered = true;
  } else if (order == 's') {
    run.stop_ordered = true;
  } else if (order == 'i' && !run.shell_ended) {
    pid_t foreground = tcgetpgrp(OUTPUT_FD);
    kill(foreground > 1 ? -foreground : -run.shell, SIGINT);
  }
}

static void await_event(int timeout_ms) {
  struct pollfd watched[4] = {run.children, run.orders};
  watch_git_gate(watched + 2);
  poll(watched, 4, timeout_ms);
  serve_git_gate(watched + 2);
  reap();
  if (watched[1].revents) obey();
}

static void kill_family(void) {
  // A round can miss a process that was forking, so go on until none is left.
  while (!run.all_ended && signal_family(SIGKILL)) await_event(TICK_MS);
}

static void end_family(long grace_ms) {
  signal_family(SIGTERM);
  signal_family(SIGCONT);
  long deadline = now_ms() + grace_ms;
  while (!run.all_ended && now_ms() < deadline) await_event(TICK_MS);
  kill_family();
}

static void end_over_limit(int errors_fd, const char *setting, long limit) {
  snprintf(run.exceeded, sizeof run.exceeded, " %s %ld", setting, limit);
  kill_family();
  // This line is for whoever reads the output.
  // The supervisor may have stopped reading, and the ending must not wait for it.
  struct pollfd errors = {.fd = errors_fd, .events = POLLOUT};
  if (poll(&errors, 1, BUSY_SETTLE_MS) < 1) return;
  dprintf(errors_fd, "\nwatchdeck: killed for exceeding limits.%s (%ld)\n", setting, limit);
}

static void await_shell(Frame command, int errors_fd) {
  long max_processes = number_field(command, "max_processes");
  long max_memory_mb = number_field(command, "max_memory_mb");
  bool limited = max_processes > 0 || max_memory_mb > 0;
  while (!run.shell_ended && !run.stop_ordered) {
    await_event(limited ? TICK_MS : FOREVER);
    if (!limited) continue;
    Census census = take_census(max_memory_mb > 0);
    if (max_processes > 0 && census.processes > max_processes) {
      end_over_limit(errors_fd, "processes", max_processes);
    } else if (max_memory_mb > 0 && census.private_bytes / MIB > max_memory_mb) {
      end_over_limit(errors_fd, "memory_mb", max_memory_mb);
    }
  }
}

static long count_leftovers(void) {
  long since = now_ms();
  while (!run.all_ended && !run.stop_ordered) {
    long waited_ms = now_ms() - since;
    if (waited_ms >= SETTLE_MS) {
      Census census = take_census(false);
      if (!census.busy || waited_ms >= BUSY_SETTLE_MS) return census.processes;
    }
    await_event(TICK_MS);
  }
  return 0;
}

void supervise(Frame command, pid_t shell, int errors_fd) {
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  run.shell = shell;
  run.orders = (struct pollfd){.fd = ORDERS_FD, .events = POLLIN};
  run.children = (struct pollfd){.fd = signalfd(-1, &child_signal, SFD_NONBLOCK), .events = POLLIN};
  if (run.children.fd < 0) err(1, "cannot watch the command");

  await_shell(command, errors_fd);
  long leftovers = count_leftovers();
  if (!run.all_ended) end_family(number_field(command, "kill_grace_ms"));
  if (!run.shell_ended) errx(1, "the command runs as another user and cannot be ended");

  if (WIFEXITED(run.status)) {
    dprintf(REPORTS_FD, "exited %d %ld%s\n", WEXITSTATUS(run.status), leftovers, run.exceeded);
  } else {
    dprintf(REPORTS_FD, "signaled %d %ld%s\n", WTERMSIG(run.status), leftovers, run.exceeded);
  }
  _exit(0);
}
