#include <string>

static int checked(int number) {
    std::string name(number & 31, 'x');
    if (number < 0)
        throw number;
    return number / 2 + name.size() % 1;
}

int run(int number) {
    std::string held = "a string too long to be kept in place";
    int sum = 0;
    try {
        sum = checked(number);
    } catch (int thrown) {
        if (thrown < -10)
            return -2;
        return -1;
    }
    for (int index = 0; index < sum; index++)
        if (index > 2 && number % 2)
            return index << 1;
    switch (sum) {
    case 0:
        return 10;
    case 1:
        return 11;
    }
    return 12;
}
