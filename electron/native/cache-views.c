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
#include <sys/socket.h>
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

// An overlay remembers which names were absent. A remount makes it look at the host again.
static void refresh(const char *source) { mount(NULL, source, NULL, MS_REMOUNT | VIEW_FLAGS, NULL); }

// A spare's command starts long after its views were fetched, and must see what the host has added
// since. Nothing in the sandbox may remount them, so a process waits outside to do that once.
static void start_refresher(Frame wrapper) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0) err(1, "cannot make a socket");
  pid_t child = fork();
  if (child < 0) err(1, "cannot fork");
  close(child > 0 ? ends[1] : ends[0]);
  move_fd(child > 0 ? ends[0] : ends[1], REFRESH_FD);
  if (child > 0) return;

  enter_holder(wrapper, VIEWS_LEASE_FD);
  for (int fd = STDIN_FILENO; fd < REFRESH_FD; fd++) close(fd);
  char word;
  if (read(REFRESH_FD, &word, 1) != 1) _exit(0);
  for (char **source = fields(wrapper, "view_source"); *source; source++) refresh(*source);
  _exit(write(REFRESH_FD, &word, 1) != 1);
}

void await_fresh_views(void) {
  bool has_views = fcntl(REFRESH_FD, F_GETFD) >= 0;
  char word = 'r';
  if (has_views && (write(REFRESH_FD, &word, 1) != 1 || read(REFRESH_FD, &word, 1) != 1)) _exit(1);
}

static int clone_views(void *argument) {
  Frame wrapper = *(Frame *)argument;
  enter_holder(wrapper, VIEWS_LEASE_FD);
  char **sources = fields(wrapper, "view_source");
  for (int index = 0; sources[index]; index++) {
    if (index == MAX_VIEWS) errx(1, "there are more than %d cache folders", MAX_VIEWS);
    refresh(sources[index]);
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
  if (field(wrapper, "spare")) start_refresher(wrapper);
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
