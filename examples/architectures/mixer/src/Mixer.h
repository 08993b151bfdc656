#pragma once

#include <cstdint>

struct X {
    int x;
    int y;
    bool b;
};

// What the operator's panel may ask of the mixer.
class Panel {
public:
    virtual ~Panel() = default;
    virtual void start() = 0;
    virtual void stop() = 0;
    virtual bool Operation_x(struct X *arg) = 0;
};

// What a service technician may.
class Service {
public:
    virtual ~Service() = default;
    virtual void key(uint8_t digit) = 0;
    virtual bool calibrate(int offset) = 0;
};

class Sensor {
public:
    virtual ~Sensor() = default;
    virtual int read() = 0;
};

class Valve {
public:
    virtual ~Valve() = default;
    virtual void open(int percent) = 0;
    virtual void close() = 0;
};

class Mixer : public Panel, public Service {
public:
    Mixer(Sensor &sensor, Valve &valve, int limit);

    void start() override;
    void stop() override;
    bool Operation_x(struct X *arg) override;

    void key(uint8_t digit) override;
    bool calibrate(int offset) override;

private:
    Sensor &sensor_;
    Valve &valve_;
    int limit_;
    int offset_ = 0;
    int digits_ = 0;
    bool running_ = false;
};
