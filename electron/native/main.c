#include "init.h"
#include <err.h>
#include <string.h>

int main(int argc, char **argv) {
  if (argc > 2 && strcmp(argv[1], "exec") == 0) exec_with_stdio_only(argv + 2);
  if (argc > 2 && strcmp(argv[1], "block-signals") == 0) exec_with_signals_blocked(argv + 2);
  if (argc > 2 && strcmp(argv[1], "client") == 0) run_client(argv + 2);
  if (argc == 5 && strcmp(argv[1], "cover") == 0) cover_in_sandbox(argv[2], argv[3], argv[4]);
  const char *role = argc == 2 ? argv[1] : "";
  if (strcmp(role, "spawner") == 0) serve_launches();
  if (strcmp(role, "command") == 0) run_command();
  if (strcmp(role, "loopback") == 0) hold_loopback();
  if (strcmp(role, "sockets") == 0) serve_sockets();
  if (strcmp(role, "watch") == 0) serve_watches();
  if (strcmp(role, "view") == 0) mount_view();
  if (strcmp(role, "features") != 0) {
    errx(2, "usage: init spawner|command|loopback|sockets|view|watch|features\n"
            "       init exec|block-signals|client PROGRAM...\n"
            "       init cover PID hide|protect PATH");
  }
  print_landlock_features();
  return 0;
}
