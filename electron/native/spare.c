// A spare sandbox is set up before its command is known, and then waits for the command's frame.
#include "init.h"
#include <fcntl.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

// The kernel's interface, spelled out because older C libraries lack it.
enum { IS_MOUNT_ROOT = 0x2000 };

typedef struct {
  uint32_t mask, block_size;
  uint64_t attributes, rest[30];
} Status;

// Kernels before 5.8 never say so, and there every command gets a new sandbox.
static bool is_mount_point(const char *path) {
  Status status;
  if (syscall(SYS_statx, AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, 0, &status) < 0) return false;
  return status.attributes & IS_MOUNT_ROOT;
}

// The kernel drops a mount whose file is replaced, and moves one whose folder is renamed. The init
// then ends without a report, and the supervisor starts the command in a new sandbox.
void check_spare(Frame command) {
  char **mount_points = fields(command, "mount_point");
  if (!*mount_points) return;
  await_fresh_views();
  for (; *mount_points; mount_points++) {
    if (!is_mount_point(*mount_points)) _exit(1);
  }
}
