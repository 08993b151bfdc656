#ifndef LINK_H
#define LINK_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { LINK_IDLE, LINK_BUSY = 4, LINK_FAILED = -1 } link_state_t;
typedef struct link link_t;
typedef void (*link_listener_t)(int code, void *user);

struct header {
    unsigned kind : 3;
    struct { int16_t low, high; } window;
    uint8_t tag[4];
    char name[8];
};
typedef struct { int sent; bool is_open; } link_report_t;
struct session;

link_t *link_create(size_t capacity);
void link_destroy(link_t *link);
void link_listen(link_t *link, link_listener_t on_error, void *user);
link_state_t link_send(link_t *link, const struct header *header, const uint8_t *data, size_t len);
int link_poll(link_t *link, uint16_t *value_out);
bool link_greet(link_t *link, const char *text);
link_report_t link_report(const link_t *link);
int link_resume(link_t *link, struct session *session);
static inline int link_clamp(int level) { return level > 9 ? 9 : level; }
#endif
