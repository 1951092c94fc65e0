// Reads inotify for the recorder of changes. Unlike Node's watcher, it reports an overflow, and can
// say when every earlier event has been passed on. Each message ends in NUL.
//
//   request  +PATH  watch a folder; answered by =NUMBER, or =-ERRNO
//            -NUMBER  stop watching it; no answer
//            ?      answered by =0, after every event that the kernel has queued
//   event    eNUMBER/NAME  something happened to NAME in that folder
//            xNUMBER       that folder is no longer watched
//            !             events were lost
#include "init.h"
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

// A write through a memory map has no event but the close.
static const uint32_t EVENTS = IN_CREATE | IN_DELETE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB |
                               IN_MOVED_FROM | IN_MOVED_TO | IN_ONLYDIR | IN_DONT_FOLLOW |
                               IN_EXCL_UNLINK;

// Events wait this long in the kernel, which merges repeats. A short command then costs one read.
enum { GATHER_MS = 20 };

static void report(const struct inotify_event *event) {
  if (event->mask & IN_Q_OVERFLOW) printf("!%c", 0);
  else if (event->mask & IN_IGNORED) printf("x%d%c", event->wd, 0);
  else if (event->len > 0) printf("e%d/%s%c", event->wd, event->name, 0);
}

// Reads until the queue has been seen empty, so that a steady writer cannot keep it here.
static void report_events(int inotify) {
  static _Alignas(struct inotify_event) char events[1 << 16];
  const ssize_t nearly_full = sizeof events - sizeof(struct inotify_event) - 512;
  ssize_t size;
  do {
    size = read(inotify, events, sizeof events);
    if (size < 0 && errno != EAGAIN) err(1, "cannot read events");
    for (char *at = events; at < events + size;) {
      struct inotify_event *event = (struct inotify_event *)at;
      report(event);
      at += sizeof *event + event->len;
    }
  } while (size > nearly_full);
}

static void obey(int inotify, const char *request) {
  if (request[0] == '+') {
    int watch = inotify_add_watch(inotify, request + 1, EVENTS);
    printf("=%d%c", watch < 0 ? -errno : watch, 0);
  } else if (request[0] == '-') {
    inotify_rm_watch(inotify, atoi(request + 1));
  } else {
    report_events(inotify);
    printf("=0%c", 0);
  }
}

static void read_requests(int inotify) {
  static char requests[1 << 16];
  static size_t held;
  ssize_t count = read(STDIN_FILENO, requests + held, sizeof requests - held);
  if (count <= 0) exit(0);
  held += count;
  char *start = requests;
  for (char *end; (end = memchr(start, 0, requests + held - start)); start = end + 1) {
    obey(inotify, start);
  }
  held -= start - requests;
  memmove(requests, start, held);
}

void serve_watches(void) {
  int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  if (inotify < 0) err(1, "cannot watch files");
  struct pollfd sources[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                             {.fd = inotify, .events = POLLIN}};
  for (;;) {
    if (poll(sources, 2, -1) < 0) continue;
    if (!sources[0].revents && poll(sources, 1, GATHER_MS) <= 0) report_events(inotify);
    else read_requests(inotify);
    if (fflush(stdout) != 0) exit(0);
  }
}
