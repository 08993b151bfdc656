#include "Mixer.h"

static const uint8_t CODE[] = {4, 7, 1};

Mixer::Mixer(Sensor &sensor, Valve &valve, int limit) : sensor_(sensor), valve_(valve), limit_(limit) {}

void Mixer::start() {
    if (sensor_.read() > limit_ - offset_) {
        return;
    }
    running_ = true;
}

void Mixer::stop() {
    running_ = false;
    valve_.close();
}

// Doses x parts in y; b doubles the flow.
bool Mixer::Operation_x(struct X *arg) {
    if (!running_ || arg->x < 1 || arg->y < arg->x || arg->y > 1000) {
        return false;
    }
    int percent = 50 * arg->x / arg->y;
    valve_.open(arg->b ? 2 * percent : percent);
    return true;
}

void Mixer::key(uint8_t digit) {
    digits_ = digits_ < 3 && digit == CODE[digits_] ? digits_ + 1 : 0;
}

// Only after the code has been keyed in.
bool Mixer::calibrate(int offset) {
    if (digits_ < 3 || offset < -20 || offset > 20) {
        return false;
    }
    offset_ = offset;
    return true;
}
