// A read-only mount does not stop a connection to a Unix socket. Landlock does.
#include "init.h"
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

// The kernel's interface, spelled out because distributions' headers lag years behind it.
enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446, RULE_PATH_BENEATH = 1 };
enum { FS_REFER = 1 << 13, FS_RESOLVE_UNIX = 1 << 16, SCOPE_ABSTRACT_UNIX = 1 << 0 };

typedef struct {
  uint64_t handled_fs, handled_net, scoped;
} Ruleset;

typedef struct __attribute__((packed)) {
  uint64_t allowed;
  int32_t parent_fd;
} PathRule;

static int create(Ruleset ruleset) { return syscall(CREATE_RULESET, &ruleset, sizeof ruleset, 0); }

void print_landlock_features(void) {
  if (create((Ruleset){.handled_fs = FS_RESOLVE_UNIX}) >= 0) puts("unix_socket_rules");
  if (create((Ruleset){.scoped = SCOPE_ABSTRACT_UNIX}) >= 0) puts("abstract_socket_scope");
}

static void allow(int ruleset, const char *path, uint64_t access) {
  PathRule rule = {.allowed = access, .parent_fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC)};
  if (rule.parent_fd < 0 || syscall(ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0) < 0) {
    err(1, "cannot add a Landlock rule for %s", path);
  }
  close(rule.parent_fd);
}

void restrict_sockets(Frame command) {
  char **reachable = fields(command, "reachable_socket");
  Ruleset wanted = {
      .handled_fs = *reachable ? FS_RESOLVE_UNIX | FS_REFER : 0,
      .scoped = field(command, "scope_abstract_sockets") ? SCOPE_ABSTRACT_UNIX : 0,
  };
  if (!wanted.handled_fs && !wanted.scoped) return;

  int ruleset = create(wanted);
  if (ruleset < 0) err(1, "cannot create a Landlock ruleset");
  // Any filesystem ruleset forbids renames between folders unless it allows them.
  if (wanted.handled_fs) allow(ruleset, "/", FS_REFER);
  for (; *reachable; reachable++) allow(ruleset, *reachable, FS_RESOLVE_UNIX);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || syscall(RESTRICT_SELF, ruleset, 0) < 0) {
    err(1, "cannot apply Landlock");
  }
  close(ruleset);
}
