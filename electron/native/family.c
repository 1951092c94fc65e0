// The init adopts every orphan, so its descendants are exactly the command's processes.
#include "init.h"
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  pid_t pid, parent;
  char state;
} Process;

typedef struct {
  Process *members;
  size_t count;
} Family;

static bool read_proc_file(pid_t pid, const char *name, char *text, size_t size) {
  char path[48];
  snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  ssize_t count = read(fd, text, size - 1);
  close(fd);
  text[count > 0 ? count : 0] = '\0';
  return count > 0;
}

static bool read_process(pid_t pid, Process *process) {
  char text[256];
  if (pid <= 0 || !read_proc_file(pid, "stat", text, sizeof text)) return false;
  // A process chooses its own name, parentheses included.
  char *after_name = strrchr(text, ')');
  process->pid = pid;
  return after_name && sscanf(after_name, ") %c %d", &process->state, &process->parent) == 2;
}

static Family list_everyone(void) {
  DIR *proc = opendir("/proc");
  if (!proc) err(1, "cannot list processes");
  Family everyone = {0};
  size_t capacity = 0;
  for (struct dirent *entry; (entry = readdir(proc));) {
    if (everyone.count == capacity) {
      capacity = capacity * 2 + 64;
      everyone.members = reallocarray(everyone.members, capacity, sizeof(Process));
      if (!everyone.members) err(1, "cannot list processes");
    }
    if (read_process(atoi(entry->d_name), &everyone.members[everyone.count])) everyone.count++;
  }
  closedir(proc);
  return everyone;
}

// Moves the children of `parent` to the front of the list, behind the `found` that are there.
static size_t gather_children(Family everyone, size_t found, pid_t parent) {
  for (size_t index = found; index < everyone.count; index++) {
    Process process = everyone.members[index];
    if (process.parent != parent) continue;
    everyone.members[index] = everyone.members[found];
    everyone.members[found++] = process;
  }
  return found;
}

static Family list_family(void) {
  Family everyone = list_everyone();
  size_t found = gather_children(everyone, 0, getpid());
  for (size_t index = 0; index < found; index++) {
    found = gather_children(everyone, found, everyone.members[index].pid);
  }
  return (Family){.members = everyone.members, .count = found};
}

static long private_bytes(pid_t pid) {
  char text[128];
  long resident, shared;
  if (!read_proc_file(pid, "statm", text, sizeof text)) return 0;
  if (sscanf(text, "%*d %ld %ld", &resident, &shared) != 2) return 0;
  return (resident - shared) * getpagesize();
}

Census take_census(bool with_memory) {
  Family family = list_family();
  Census census = {0};
  for (size_t index = 0; index < family.count; index++) {
    Process process = family.members[index];
    if (process.state == 'Z') continue;
    census.processes++;
    if (process.state == 'R' || process.state == 'D') census.busy = true;
    if (with_memory) census.private_bytes += private_bytes(process.pid);
  }
  free(family.members);
  return census;
}

bool signal_family(int signal) {
  // Only for PID 1 does "every process" mean the sandbox, and not all that the user runs.
  if (getpid() == 1) {
    kill(-1, signal);
    return true;
  }
  Family family = list_family();
  size_t refusals = 0;
  for (size_t index = 0; index < family.count; index++) {
    if (kill(family.members[index].pid, signal) < 0 && errno == EPERM) refusals++;
  }
  free(family.members);
  return refusals == 0 || refusals < family.count;
}
