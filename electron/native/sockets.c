// Makes sockets inside a session's loopback and hands them to the supervisor. A socket stays in the
// namespace where it was made, so no process has to stay there and relay its bytes.
#include "init.h"
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const struct timeval CONNECT_TIMEOUT = {.tv_sec = 10};
static long request_id;

static void report_failure(void) {
  dprintf(REPORTS_FD, "{\"id\":%ld,\"errno\":%d}\n", request_id, errno);
}

// REPORTS_FD is a Node IPC channel, and this is what `process.send(message, handle)` writes to one.
static void hand_over(int fd, const char *type) {
  char text[128];
  const char *format = "{\"cmd\":\"NODE_HANDLE\",\"type\":\"%s\",\"msg\":{\"id\":%ld}}\n";
  struct iovec line = {text, snprintf(text, sizeof text, format, type, request_id)};
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof fd)] = {0};
  struct msghdr message = {
      .msg_iov = &line, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof fd);
  memcpy(CMSG_DATA(rights), &fd, sizeof fd);
  if (sendmsg(REPORTS_FD, &message, 0) < 0) err(1, "cannot hand over a socket");
}

typedef union {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} Address;

static Address address_of(Frame request) {
  const char *text = field(request, "address");
  in_port_t port = htons(number_field(request, "port"));
  Address v4 = {.v4 = {.sin_family = AF_INET, .sin_port = port}};
  Address v6 = {.v6 = {.sin6_family = AF_INET6, .sin6_port = port}};
  if (inet_pton(AF_INET, text, &v4.v4.sin_addr) == 1) return v4;
  if (inet_pton(AF_INET6, text, &v6.v6.sin6_addr) == 1) return v6;
  errno = EINVAL;
  err(1, "%s", text);
}

static _Noreturn void make_socket(Frame request) {
  request_id = number_field(request, "id");
  atexit(report_failure);
  join_loopback(request);
  Address address = address_of(request);
  int fd = socket(address.any.sa_family, SOCK_STREAM, 0);
  if (fd < 0) err(1, "cannot make a socket");
  if (field(request, "listen")) {
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(fd, &address.any, sizeof address) < 0 || listen(fd, SOMAXCONN) < 0) err(1, "listen");
    hand_over(fd, "net.Server");
  } else {
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &CONNECT_TIMEOUT, sizeof CONNECT_TIMEOUT);
    if (connect(fd, &address.any, sizeof address) < 0) err(1, "connect");
    hand_over(fd, "net.Socket");
  }
  _exit(0);
}

// Ends with the orders, in `read_frame`.
void serve_sockets(void) {
  close_from(REPORTS_FD + 1);
  signal(SIGCHLD, SIG_IGN);
  for (;;) {
    Frame request = read_frame();
    // A process cannot leave a user namespace, so each request takes its own.
    pid_t child = fork();
    if (child == 0) make_socket(request);
    if (child < 0) err(1, "cannot fork");
    free(request.bytes);
    char acknowledgements[4096];
    while (recv(REPORTS_FD, acknowledgements, sizeof acknowledgements, MSG_DONTWAIT) > 0) continue;
  }
}
