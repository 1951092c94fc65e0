// Git replaces its configuration by a rename, which a read-only mount refuses. For a command with
// the git grant, seccomp holds that call while the supervisor judges the new text and writes it.
// Every other call goes on to the kernel, so a gate that is fooled or gone opens nothing.
#include "init.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <unistd.h>

#if defined(__x86_64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define OWN_ARCHITECTURE 0 // matches no call, so git's rename meets the mount
#endif

// arm64 has only the calls that take a folder's descriptor.
#ifndef SYS_rename
#define SYS_rename SYS_renameat2
#define SYS_rmdir SYS_renameat2
#endif
#ifndef SYS_renameat
#define SYS_renameat SYS_renameat2
#endif

// A question is `ID OPERATION PATH` and a NUL. An answer is `ID ERRNO`, padded to a fixed size.
enum { ANSWER_BYTES = 32, LEAVE_TO_KERNEL = -1, MAX_WAITING = 64 };

static struct {
  int listener, supervisor;
  char **removable, **held_refs;
  uint64_t waiting[MAX_WAITING];
  int waiting_count;
} gate = {.listener = -1, .supervisor = -1};

void connect_git_gate(Frame wrapper) {
  char *path = field(wrapper, "git_gate");
  if (!path) return;
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
  int fd = socket(AF_UNIX, SOCK_STREAM, 0);
  if (fd < 0) return;
  // Where this fails, so does the first question, and the gate closes.
  (void)!connect(fd, (struct sockaddr *)&address, sizeof address);
  move_fd(fd, GIT_GATE_FD);
}

static int install_filter(bool holds_rmdir) {
  const uint32_t on_rmdir = holds_rmdir ? SECCOMP_RET_USER_NOTIF : SECCOMP_RET_ALLOW;
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 0, 8),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rename, 7, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_renameat, 6, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_renameat2, 5, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rmdir, 5, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_unlinkat, 0, 2),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, AT_REMOVEDIR, 2, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
      BPF_STMT(BPF_RET | BPF_K, on_rmdir),
  };
  struct sock_fprog program = {.len = sizeof filter / sizeof *filter, .filter = filter};
  // Without SPEC_ALLOW, kernels before 5.16 slow down every process that has a filter.
  const unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0) return -1;
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

// The filter covers the init too, which renames and removes nothing.
void open_git_gate(Frame command) {
  struct utsname kernel;
  // Older kernels cannot let a held call go on.
  if (field(command, "git_gate") && uname(&kernel) == 0 && strverscmp(kernel.release, "5.5") >= 0) {
    gate.removable = fields(command, "removable");
    gate.held_refs = fields(command, "held_ref");
    gate.listener = install_filter(*gate.removable != NULL);
  }
  if (gate.listener < 0) {
    close(GIT_GATE_FD);
    return;
  }
  fcntl(GIT_GATE_FD, F_SETFD, FD_CLOEXEC);
  gate.supervisor = GIT_GATE_FD;
}

static void respond(uint64_t id, int error) {
  struct seccomp_notif_resp response = {.id = id};
  if (error == LEAVE_TO_KERNEL) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  else response.error = -error;
  // It fails only where the caller was interrupted meanwhile.
  ioctl(gate.listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static bool read_text(pid_t caller, uint64_t address, char text[PATH_MAX]) {
  // In two parts, as the text may end just before a page that is not mapped.
  size_t first = PATH_MAX - address % PATH_MAX;
  struct iovec local = {text, PATH_MAX};
  struct iovec remote[] = {{(void *)(uintptr_t)address, first},
                           {(void *)(uintptr_t)(address + first), PATH_MAX - first}};
  ssize_t count = process_vm_readv(caller, &local, 1, remote, 2, 0);
  return count > 0 && memchr(text, '\0', count) != NULL;
}

// The real path of `text` as the caller sees it from `folder_fd`. Its last part is not followed.
static bool resolve(pid_t caller, int folder_fd, char *text, char path[PATH_MAX]) {
  char folder[PATH_MAX + 64];
  char *slash = strrchr(text, '/');
  const char *name = slash ? slash + 1 : text;
  int length = name - text;
  char start[48] = "";
  if (*text != '/' && folder_fd == AT_FDCWD) sprintf(start, "/proc/%d/cwd/", caller);
  else if (*text != '/') sprintf(start, "/proc/%d/fd/%d/", caller, folder_fd);
  snprintf(folder, sizeof folder, "%s%.*s", start, length, text);

  int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) return false;
  snprintf(folder, sizeof folder, "/proc/self/fd/%d", fd);
  ssize_t used = readlink(folder, path, PATH_MAX);
  close(fd);
  if (used <= 0 || used + strlen(name) + 2 > PATH_MAX) return false;
  path[used] = '/';
  strcpy(path + used + 1, name);
  return true;
}

static bool is_listed(char **paths, const char *path) {
  while (*paths && strcmp(*paths, path) != 0) paths++;
  return *paths != NULL;
}

// The operation to ask about, where git moves `FILE.lock` over a configuration or a held ref.
static const char *operation_of_rename(const struct seccomp_notif *call, char path[PATH_MAX]) {
  const __u64 *args = call->data.args;
  bool has_folders = call->data.nr == SYS_renameat || call->data.nr == SYS_renameat2;
  char from[PATH_MAX], to[PATH_MAX];
  if (!read_text(call->pid, args[has_folders ? 3 : 1], to)) return NULL;
  const char *name = strrchr(to, '/') ? strrchr(to, '/') + 1 : to;
  bool is_config = strcmp(name, "config") == 0 || strcmp(name, "config.worktree") == 0;
  if (!is_config && !*gate.held_refs) return NULL;
  if (!read_text(call->pid, args[has_folders ? 1 : 0], from)) return NULL;
  size_t length = strlen(to);
  if (strncmp(from, to, length) != 0 || strcmp(from + length, ".lock") != 0) return NULL;
  if (!resolve(call->pid, has_folders ? (int)args[2] : AT_FDCWD, to, path)) return NULL;
  if (is_listed(gate.held_refs, path)) return "ref";
  return is_config ? "config" : NULL;
}

// A granted worktree's folder is a mount point, which only the supervisor can remove.
static bool is_worktree_removal(const struct seccomp_notif *call, char path[PATH_MAX]) {
  bool has_folder = call->data.nr == SYS_unlinkat;
  char text[PATH_MAX];
  if (!read_text(call->pid, call->data.args[has_folder ? 1 : 0], text)) return false;
  for (size_t end = strlen(text); end > 1 && text[end - 1] == '/'; end--) text[end - 1] = '\0';
  if (!resolve(call->pid, has_folder ? (int)call->data.args[0] : AT_FDCWD, text, path)) return false;
  return is_listed(gate.removable, path);
}

static void lose_supervisor(void) {
  close(gate.supervisor);
  gate.supervisor = -1;
  while (gate.waiting_count > 0) respond(gate.waiting[--gate.waiting_count], LEAVE_TO_KERNEL);
}

static void ask(uint64_t id, const char *operation, const char *path) {
  char question[PATH_MAX + 64];
  int size = snprintf(question, sizeof question, "%ju %s %s", (uintmax_t)id, operation, path) + 1;
  gate.waiting[gate.waiting_count++] = id;
  if (send(gate.supervisor, question, size, MSG_NOSIGNAL | MSG_DONTWAIT) != size) lose_supervisor();
}

static void take_call(void) {
  struct seccomp_notif call = {0};
  if (ioctl(gate.listener, SECCOMP_IOCTL_NOTIF_RECV, &call) < 0) return;
  int number = call.data.nr;
  bool is_rename = number == SYS_rename || number == SYS_renameat || number == SYS_renameat2;
  bool can_ask = gate.supervisor >= 0 && gate.waiting_count < MAX_WAITING;
  char path[PATH_MAX];
  const char *operation = NULL;
  if (can_ask && is_rename) operation = operation_of_rename(&call, path);
  else if (can_ask && is_worktree_removal(&call, path)) operation = "rmdir";
  if (operation) ask(call.id, operation, path);
  else respond(call.id, LEAVE_TO_KERNEL);
}

static void take_answer(void) {
  char answer[ANSWER_BYTES + 1] = {0};
  uintmax_t id;
  int error;
  if (recv(gate.supervisor, answer, ANSWER_BYTES, MSG_WAITALL) != ANSWER_BYTES ||
      sscanf(answer, "%ju %d", &id, &error) != 2) {
    lose_supervisor();
    return;
  }
  for (int index = 0; index < gate.waiting_count; index++) {
    if (gate.waiting[index] == id) gate.waiting[index] = gate.waiting[--gate.waiting_count];
  }
  respond(id, error);
}

// Without a gate both descriptors are negative, and `poll` skips them.
void watch_git_gate(struct pollfd watched[2]) {
  watched[0] = (struct pollfd){.fd = gate.listener, .events = POLLIN};
  watched[1] = (struct pollfd){.fd = gate.supervisor, .events = POLLIN};
}

void serve_git_gate(const struct pollfd watched[2]) {
  if (watched[1].revents) take_answer();
  if (watched[0].revents & POLLIN) take_call();
}
