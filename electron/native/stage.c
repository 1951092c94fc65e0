// Sets the stage for a rehearsal, in the mount namespace of its own loopback's holder. The host's
// files are read-only there, and each folder that may change is covered by an overlay whose changes
// go to one bounded tmpfs. The supervisor reads them through /proc; they vanish with the holder.
#include "init.h"
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

// An empty file takes no space, but its inode takes memory.
static const long INODES_PER_MB = 512;

static int make_folder(int stage, const char *kind, int index, mode_t mode) {
  char name[32];
  snprintf(name, sizeof name, "%s-%d", kind, index);
  if (mkdirat(stage, name, 0700) < 0 || fchmodat(stage, name, mode, 0) < 0) err(1, "%s", name);
  return openat(stage, name, O_PATH);
}

// The layers are named by descriptor, as a path could hold the commas that separate the options.
static void overlay(int stage, const char *path, int index) {
  struct stat status;
  int lower = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW);
  if (lower < 0 || fstat(lower, &status) < 0) err(1, "cannot open %s", path);
  int upper = make_folder(stage, "upper", index, status.st_mode & 07777);
  int work = make_folder(stage, "work", index, 0700);
  char options[160];
  snprintf(options, sizeof options,
           "userxattr,lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d",
           lower, upper, work);
  if (mount("overlay", path, "overlay", MS_NOSUID | MS_NODEV, options) < 0) {
    err(1, "cannot lay an overlay over %s", path);
  }
  close(lower);
  close(upper);
  close(work);
}

void set_stage(Frame wrapper) {
  char *path = field(wrapper, "stage");
  if (!path) return;
  char text[96];
  long space_mb = number_field(wrapper, "stage_mb");
  snprintf(text, sizeof text, "mode=700,size=%ldm,nr_inodes=%ld", space_mb,
           space_mb * INODES_PER_MB);
  if (mount("tmpfs", path, "tmpfs", MS_NOSUID | MS_NODEV, text) < 0) err(1, "cannot mount %s", path);
  int stage = open(path, O_PATH | O_DIRECTORY);
  if (stage < 0 || mkdirat(stage, "temp", 0700) < 0) err(1, "cannot prepare %s", path);

  char **folders = fields(wrapper, "overlay");
  for (int index = 0; folders[index]; index++) overlay(stage, folders[index], index);

  // An overlay of a folder above it has covered the stage.
  snprintf(text, sizeof text, "/proc/self/fd/%d", stage);
  if (mount(text, path, NULL, MS_BIND, NULL) < 0) err(1, "cannot mount %s", path);
  close(stage);
}
