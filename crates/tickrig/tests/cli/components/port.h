#pragma once
#include <stddef.h>
#include <stdint.h>

extern volatile uint32_t port_ticks;
int port_write(uint8_t address, const uint8_t *data, size_t len);
void port_read(uint8_t *buffer, size_t len);
void port_status(uint8_t *);
