// What happens outside the sandbox, just before bubblewrap starts.
#include "init.h"
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

// Each text becomes a file that is named after its place in the list.
static bool write_texts(char **texts) {
  for (int index = 0; texts[index]; index++) {
    char name[16];
    snprintf(name, sizeof name, "%d", index);
    int fd = open(name, O_WRONLY | O_CREAT | O_EXCL, 0400);
    if (fd < 0 || dprintf(fd, "%s", texts[index]) < 0 || close(fd) < 0) return false;
  }
  return true;
}

// One read-only tmpfs holds what every mask shows. A filesystem for each would cost twice the time.
static void enter_covers(const char *folder, char **texts) {
  const unsigned long flags = MS_NOSUID | MS_NODEV;
  if (mount("tmpfs", folder, "tmpfs", flags, "mode=755") < 0 || chdir(folder) < 0 ||
      mkdir("folder", 0755) < 0 || mknod("denied", S_IFREG, 0) < 0 || !write_texts(texts) ||
      mount(NULL, folder, NULL, MS_REMOUNT | MS_RDONLY | flags, NULL) < 0) {
    err(1, "cannot make the covers in %s", folder);
  }
}

// Root sees into other users' private folders, but its commands can neither enter nor unlock them.
static bool is_out_of_reach(const char *path) {
  char *folder = dirname(strdupa(path));
  struct stat status;
  while (stat(folder, &status) < 0) {
    if (errno != EACCES) return errno == ENOENT;
    folder = dirname(folder);
  }
  return status.st_uid != getuid() && access(folder, X_OK) < 0;
}

static void cover(char **paths, const char *file_cover) {
  for (; *paths; paths++) {
    int result = mount("folder", *paths, NULL, MS_BIND, NULL);
    if (result < 0 && errno == ENOTDIR) result = mount(file_cover, *paths, NULL, MS_BIND, NULL);
    if (result == 0 || errno == ENOENT) continue;
    int cause = errno;
    if (cause == EACCES && is_out_of_reach(*paths)) continue;
    errx(1, "cannot hide %s: %s", *paths, strerror(cause));
  }
}

// bubblewrap's binds carry these mounts along. It could make them itself, but it takes ten times as
// long for each, and fails on a path that has just gone or creates it on the host.
static void mask(Frame wrapper) {
  char **masks = fields(wrapper, "mask");
  char **replaced = fields(wrapper, "replace");
  if (!*masks && !*replaced && !field(wrapper, "view")) return;
  // Private, or a disk that the host mounts during the command would appear in it, writable.
  if (unshare(CLONE_NEWNS) < 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) < 0) {
    err(1, "cannot make a mount namespace");
  }
  attach_views(wrapper);
  enter_covers(field(wrapper, "covers"), fields(wrapper, "replacement"));
  cover(masks, "denied");
  for (int index = 0; replaced[index]; index++) {
    char name[16];
    snprintf(name, sizeof name, "%d", index);
    cover((char *[]){replaced[index], NULL}, name);
  }
  if (chdir("/") < 0) err(1, "cannot enter /");
}

// `path` had no link in it when it was judged, so any other name means that it was swapped since.
bool is_still_at(int fd, const char *path) {
  char link[32];
  char name[PATH_MAX] = {0};
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  return readlink(link, name, sizeof name - 1) > 0 && strcmp(name, path) == 0;
}

static bool has_identity(int fd, const char *identity) {
  struct stat status;
  char actual[48];
  if (fstat(fd, &status) < 0) return false;
  snprintf(actual, sizeof actual, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
  return strcmp(actual, identity) == 0;
}

static void open_binds(char **paths, char **identities) {
  for (int index = 0; paths[index]; index++) {
    const char *path = paths[index];
    const char *identity = identities[index];
    int fd = open(path, O_PATH);
    if (fd < 0) err(1, "cannot open %s", path);
    if (!is_still_at(fd, path) || (*identity && !has_identity(fd, identity))) {
      errx(1, "%s was replaced after it was checked; ask for it again", path);
    }
    move_fd(fd, FIRST_BIND_FD + index);
  }
}

// Returns only where there is no program to wrap the command in.
void enter_wrapper(Frame wrapper) {
  fetch_views(wrapper);
  join_loopback(wrapper);
  char **argv = fields(wrapper, "arg");
  if (!*argv) return;
  set_stage(wrapper);
  connect_git_gate(wrapper);
  mask(wrapper);
  open_binds(fields(wrapper, "bind"), fields(wrapper, "identity"));
  char *no_environment[] = {NULL};
  execve(argv[0], argv, no_environment);
  err(1, "cannot run %s", argv[0]);
}
