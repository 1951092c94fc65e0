// A session's loopback is a network namespace that one idle process holds. The holder reads a pipe,
// the lease, which the supervisor and each running command keep open, and ends when the last of
// them does. So it outlives the supervisor only for a job, and nobody ever has to signal it.
#include "init.h"
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void await_end_of_file(int fd) {
  char byte;
  while (read(fd, &byte, 1) > 0) continue;
}

void hold_loopback(void) {
  close_from(STDERR_FILENO + 1);
  // Lets the bwrap that made the namespace exit.
  pid_t holder = fork();
  if (holder < 0) err(1, "cannot fork");
  if (holder > 0) _exit(0);

  int lease[2];
  if (pipe(lease) < 0) err(1, "cannot make a pipe");
  move_fd(lease[0], LEASE_FD);
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  // The supervisor closes this socket once it has opened the lease.
  await_end_of_file(STDOUT_FILENO);
  close(lease[1]);
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) close(fd);
  await_end_of_file(LEASE_FD);
  _exit(0);
}

void join_namespace(int process, const char *namespace) {
  int fd = openat(process, namespace, O_RDONLY);
  if (fd < 0 || setns(fd, 0) < 0) err(1, "cannot join the holder's %s", namespace);
  close(fd);
}

// Opens the holder's lease as `lease_fd`, and returns the holder's folder in /proc.
int lease_holder(const char *holder, const char *lease, int lease_fd, const char *name) {
  // This descriptor stays with the process, even if its number is given to another.
  int opened = open(holder, O_PATH | O_DIRECTORY);
  if (opened < 0) err(1, "%s is gone", name);
  int process = FIRST_BIND_FD;
  move_fd(opened, process);

  char lease_path[32];
  char actual[64] = {0};
  snprintf(lease_path, sizeof lease_path, "fd/%d", LEASE_FD);
  if (readlinkat(process, lease_path, actual, sizeof actual - 1) < 0 || strcmp(actual, lease) != 0) {
    errx(1, "%s is gone", name);
  }
  int writer = openat(process, lease_path, O_WRONLY | O_NONBLOCK);
  if (writer < 0) err(1, "%s is gone", name);
  move_fd(writer, lease_fd);
  return process;
}

void join_loopback(Frame wrapper) {
  char *holder = field(wrapper, "holder");
  if (!holder) return;
  int process = lease_holder(holder, field(wrapper, "lease"), LEASE_FD, "the session's loopback");
  join_namespace(process, "ns/user");
  if (field(wrapper, "join_network")) join_namespace(process, "ns/net");
  if (field(wrapper, "stage")) join_namespace(process, "ns/mnt");
  close(process);
}
