#pragma once
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

unsigned long millis();

namespace plant::bake {
enum class Mode : unsigned char { Off, Bake, Grill };
struct Step { int minutes; Mode mode; std::string note; };
struct Status { int heat; bool is_hot; };

struct IProbe {
    virtual ~IProbe() = default;
    virtual bool read(int channel, double &value) const noexcept = 0;
    virtual Status status() = 0;
};
struct ILog {
    virtual ~ILog() = default;
    virtual void write(const std::string &line) = 0;
    virtual void write(int code) = 0;
};
struct ILamp {
    virtual ~ILamp() = default;
    virtual void show(Mode) = 0;
};
class Fan {
public:
    explicit Fan(int pin);
    void spin(int speed);
    int speed() const;
};
class Key;

class Oven {
public:
    Oven(std::unique_ptr<IProbe> probe, Fan &fan, int limit, double gain = 2) : probe_(std::move(probe)), fan_(fan), limit_(limit) {}
    void setLog(std::shared_ptr<ILog> log) { log_ = log; }
    ILamp *lamp = nullptr;

    int set(int heat) {
        if (heat > limit_) throw std::out_of_range("heat");
        return heat_ = heat;
    }
    int set(Mode mode) { return lamp->show(mode), 1; }
    int level() & { return 1; }
    int level() const & { return 2; }
    int level() && { return 3; }
    std::string name(std::string_view prefix) const { return std::string(prefix) + "oven"; }
    int sum(const std::vector<int> &parts, std::array<short, 2> more) { return parts.size() + more[1]; }
    bool plan(Step step) { return log_->write(step.note), log_->write(step.minutes), step.mode == Mode::Grill; }
    int count(const std::vector<Status> &all) { return all.empty() ? -1 : all.back().heat; }
    Status status() { return {heat_, probe_->status().is_hot}; }
    std::optional<double> measure() {
        double value = 0;
        if (!probe_->read(2, value)) return std::nullopt;
        return fan_.spin(fan_.speed() + 1), value;
    }
    void each(std::function<void(int)> visit) { visit(millis()); }
    void unlock(Key &key) {}

private:
    std::unique_ptr<IProbe> probe_;
    std::shared_ptr<ILog> log_;
    Fan &fan_;
    int limit_, heat_ = 0;
};
} // namespace plant::bake
