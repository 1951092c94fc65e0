// A view is an overlay of one of the user's cache folders, whose changes go to a folder of the
// repository's. Two mounts must not share that folder, so a holder keeps the only one, and each
// command gets a clone of it at the cache's usual path.
#include "init.h"
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// The kernel's interface, spelled out because older C libraries lack it.
enum { CLONE_TREE = 1, WHOLE_TREE = 0x8000, FROM_DESCRIPTOR = 0x4, TO_DESCRIPTOR = 0x40 };
enum { MAX_VIEWS = 64, FIRST_VIEW_FD = FIRST_BIND_FD + 2 };

static const unsigned long VIEW_FLAGS = MS_NOSUID | MS_NODEV;
static int view_fds[MAX_VIEWS];

static int open_folder(int parent, const char *name) {
  int fd = openat(parent, name, O_PATH | O_DIRECTORY | O_NOFOLLOW);
  if (fd < 0) err(1, "cannot open %s", name);
  return fd;
}

static void enter_holder(Frame frame, int lease_fd) {
  int process = lease_holder(field(frame, "views_holder"), field(frame, "views_lease"), lease_fd,
                             "the holder of the caches");
  join_namespace(process, "ns/user");
  join_namespace(process, "ns/mnt");
  close(process);
}

void mount_view(void) {
  close_from(ORDERS_FD + 1);
  Frame request = read_frame();
  enter_holder(request, VIEWS_LEASE_FD);
  char *layers = field(request, "layers");
  if (chdir(layers) < 0) err(1, "cannot enter %s", layers);
  // There is one already where the user has replaced the folder below it.
  umount2("view", MNT_DETACH);
  // Without an index and `xino`, the kernel lets what the host adds later show through.
  char options[128];
  snprintf(options, sizeof options,
           "userxattr,index=off,xino=off,lowerdir=/proc/self/fd/%d,upperdir=upper,workdir=work",
           open_folder(AT_FDCWD, field(request, "folder")));
  if (mount("overlay", "view", "overlay", VIEW_FLAGS, options) < 0) err(1, "cannot mount an overlay");
  // The kernel makes this folder with no permissions, which would stop a plain `rm -r`.
  chmod("work/work", 0700);
  _exit(0);
}

static int clone_tree(int parent, const char *path, int flags) {
  return syscall(SYS_open_tree, parent, path, CLONE_TREE | O_CLOEXEC | flags);
}

static int clone_views(void *argument) {
  Frame wrapper = *(Frame *)argument;
  enter_holder(wrapper, VIEWS_LEASE_FD);
  char **sources = fields(wrapper, "view_source");
  for (int index = 0; sources[index]; index++) {
    if (index == MAX_VIEWS) errx(1, "there are more than %d cache folders", MAX_VIEWS);
    // An overlay remembers which names were absent. A remount makes it look at the host again.
    mount(NULL, sources[index], NULL, MS_REMOUNT | VIEW_FLAGS, NULL);
    int fd = clone_tree(AT_FDCWD, sources[index], 0);
    if (fd < 0 || (view_fds[index] = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_VIEW_FD)) < 0) {
      err(1, "cannot take the cache at %s", sources[index]);
    }
    close(fd);
  }
  return 0;
}

// A process cannot leave a user namespace, so a child that shares the descriptors visits the holder.
void fetch_views(Frame wrapper) {
  if (!field(wrapper, "view")) return;
  static _Alignas(16) char stack[64 * 1024];
  const int flags = CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD;
  pid_t child = clone(clone_views, stack + sizeof stack, flags, &wrapper);
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0) err(1, "cannot fetch the caches");
  if (status != 0) _exit(1);
}

// Commands can change what a view holds, so the way to `path` must have no link in it.
static int open_unchanged(const char *path) {
  int fd = open(path, O_PATH);
  if (fd >= 0 && is_still_at(fd, path)) return fd;
  errx(1, "%s was removed or replaced in this repository's caches; the operator can reset them with "
          "`watchdeck cleanup --caches --workspace FOLDER`", path);
}

static void attach(int tree, const char *path) {
  int target = open_unchanged(path);
  if (syscall(SYS_move_mount, tree, "", target, "", FROM_DESCRIPTOR | TO_DESCRIPTOR) < 0) {
    err(1, "cannot mount %s", path);
  }
  close(target);
  close(tree);
}

void attach_views(Frame wrapper) {
  char **kept = fields(wrapper, "keep_real");
  size_t count = 0;
  while (kept[count]) count++;
  int real_fds[count + 1];
  for (size_t index = 0; index < count; index++) {
    int fd = open_unchanged(kept[index]);
    real_fds[index] = clone_tree(fd, "", AT_EMPTY_PATH | WHOLE_TREE);
    if (real_fds[index] < 0) err(1, "cannot keep %s", kept[index]);
    close(fd);
  }
  char **views = fields(wrapper, "view");
  for (int index = 0; views[index]; index++) attach(view_fds[index], views[index]);
  for (size_t index = 0; index < count; index++) attach(real_fds[index], kept[index]);
}
