// Adds a mount to a sandbox that is running. The kernel drops a mount whose file is replaced from
// outside, which is how editors save, and a client's sandbox lasts for hours.
#include "init.h"
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

// The kernel's interface, spelled out because older C libraries lack it.
enum { CALL_OPEN_TREE = 428, CALL_MOVE_MOUNT = 429, CALL_MOUNT_SETATTR = 442 };
enum { TREE_CLONE = 1, WHOLE_TREE = 0x8000, FROM_DESCRIPTOR = 4, ATTRIBUTE_READ_ONLY = 1 };

typedef struct {
  uint64_t set, clear, propagation, user_namespace;
} Attributes;

static void join_mounts_of(const char *pid) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%s/ns/mnt", pid);
  int mounts = open(path, O_RDONLY);
  // bubblewrap leaves its child in a user namespace below the one that owns the mounts.
  int owner = mounts < 0 ? -1 : ioctl(mounts, NS_GET_USERNS);
  if (owner < 0 || setns(owner, CLONE_NEWUSER) < 0 || setns(mounts, CLONE_NEWNS) < 0) {
    err(1, "cannot enter the sandbox");
  }
}

// No link is followed, so a link at `path` is itself held in place.
static int bind_read_only(const char *source, const char *path) {
  Attributes attributes = {.set = ATTRIBUTE_READ_ONLY};
  int tree = syscall(CALL_OPEN_TREE, AT_FDCWD, source, TREE_CLONE | WHOLE_TREE | AT_SYMLINK_NOFOLLOW);
  if (tree < 0 || syscall(CALL_MOUNT_SETATTR, tree, "", AT_EMPTY_PATH | WHOLE_TREE, &attributes,
                          sizeof attributes) < 0) {
    return -1;
  }
  return syscall(CALL_MOVE_MOUNT, tree, "", AT_FDCWD, path, FROM_DESCRIPTOR);
}

static int hide(const char *path) {
  int result = mount("tmpfs", path, "tmpfs", MS_RDONLY | MS_NOSUID | MS_NODEV, "mode=755");
  return result < 0 && errno == ENOTDIR ? bind_read_only("/dev/null", path) : result;
}

void cover_in_sandbox(const char *pid, const char *how, const char *path) {
  join_mounts_of(pid);
  int result = strcmp(how, "hide") == 0 ? hide(path) : bind_read_only(path, path);
  if (result < 0 && errno != ENOENT) err(1, "cannot %s %s", how, path);
  _exit(0);
}
