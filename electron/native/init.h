// The init does for a command what Node cannot: real pipes, the true wait status, signals across a
// PID namespace, reaping, and Landlock. supervisor/process/ holds the other end of its protocol.
#pragma once
#define _GNU_SOURCE
#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// The descriptors of one launch. The supervisor opens the far end of each pipe through /proc.
enum {
  OUTPUT_FD = 1,      // the command's stdout
  DIAGNOSTICS_FD = 2, // why a launch failed, from the init or the wrapper
  ORDERS_FD = 3,      // three frames (wrapper, command, payload), then one byte an order
  REPORTS_FD = 4,     // `forking`, `started`, then `exited CODE` or `signaled NUMBER`, leftovers,
                      // and `SETTING LIMIT` where the command was killed for exceeding one
  ERRORS_FD = 5,      // the command's stderr, where it is kept apart
  LEASE_FD = 6,       // keeps the session's loopback alive
  VIEWS_LEASE_FD = 7, // keeps the holder of the repository's caches alive
  GIT_GATE_FD = 8,    // a socket to the supervisor, for a command with the git grant
  REFRESH_FD = 9,     // a socket to the process that refreshes a spare sandbox's caches
  FIRST_BIND_FD = 10, // what the wrapper binds, in order
};

// frame.c: a length, then that many bytes of `name=value` fields that each end in NUL.
typedef struct {
  char *bytes;
  size_t size;
} Frame;

Frame read_frame(void);
char **fields(Frame frame, const char *name); // every value, then NULL
char *field(Frame frame, const char *name);   // the first value, or NULL
long number_field(Frame frame, const char *name);

// descriptors.c
void move_fd(int from, int to);
void close_from(int first);
_Noreturn void exec_with_stdio_only(char **argv);

// spawner.c, loopback.c, wrapper.c, command.c
_Noreturn void serve_launches(void);
_Noreturn void hold_loopback(void);
int lease_holder(const char *holder, const char *lease, int lease_fd, const char *name);
void join_namespace(int process, const char *namespace);
void join_loopback(Frame wrapper);
bool is_still_at(int fd, const char *path);
void enter_wrapper(Frame wrapper);
_Noreturn void run_command(void);

// sockets.c, stage.c
_Noreturn void serve_sockets(void);
void set_stage(Frame wrapper);

// cache-views.c
_Noreturn void mount_view(void);
void fetch_views(Frame wrapper);  // before any namespace is joined
void attach_views(Frame wrapper); // in the command's own mount namespace
void await_fresh_views(void);     // inside a spare sandbox

// spare.c
void check_spare(Frame command);

// git-gate.c
void connect_git_gate(Frame wrapper); // outside the sandbox
void open_git_gate(Frame command);
void watch_git_gate(struct pollfd watched[2]);
void serve_git_gate(const struct pollfd watched[2]);

// watch.c
_Noreturn void serve_watches(void);

// client.c, cover.c
_Noreturn void exec_with_signals_blocked(char **argv);
_Noreturn void run_client(char **argv);
_Noreturn void cover_in_sandbox(const char *pid, const char *how, const char *path);

// landlock.c
void print_landlock_features(void);
void restrict_sockets(Frame command);

// supervise.c
_Noreturn void supervise(Frame command, pid_t shell, int errors_fd);

// family.c: every living descendant of the init.
typedef struct {
  long processes;
  long private_bytes;
  bool busy;
} Census;

Census take_census(bool with_memory);
bool signal_family(int signal); // false where some remain and none can be signalled
