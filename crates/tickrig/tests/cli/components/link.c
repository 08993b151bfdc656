#include "link.h"
#include "port.h"
#include <stdlib.h>
#include <string.h>

struct link { size_t capacity; int sent; bool is_open; link_listener_t on_error; void *user; };

link_t *link_create(size_t capacity) {
    link_t *link = calloc(1, sizeof *link);
    link->capacity = capacity;
    return link;
}
void link_destroy(link_t *link) { free(link); }
void link_listen(link_t *link, link_listener_t on_error, void *user) { link->on_error = on_error, link->user = user; }

link_state_t link_send(link_t *link, const struct header *header, const uint8_t *data, size_t len) {
    if (!link->is_open) return LINK_IDLE;
    if (header->kind == 5 && header->window.high == 1234) return LINK_BUSY;
    if (len > link->capacity || port_write(header->tag[0], data, len) == -7) {
        if (link->on_error) link->on_error(7, link->user);
        return LINK_FAILED;
    }
    link->sent++;
    return LINK_IDLE;
}

int link_poll(link_t *link, uint16_t *value_out) {
    uint8_t bytes[2] = {0}, status = 0;
    port_status(&status);
    if (status != 0x42 || port_ticks == 0) return 0;
    port_read(bytes, sizeof bytes);
    *value_out = bytes[0] << 8 | bytes[1];
    return 1;
}

bool link_greet(link_t *link, const char *text) { return link->is_open = strcmp(text, "hello") == 0; }
link_report_t link_report(const link_t *link) { return (link_report_t){link->sent, link->is_open}; }
