/* Preloaded into a game, this stands in for Linux's input devices.
 *
 * /dev/input becomes the folder `input`, whose `eventN` files are pipes of input events. The file `eventN.txt` in the working
 * folder describes each device: its bus, vendor, product and version in hexadecimal, the number of its buttons, their codes,
 * and the code, minimum and maximum of each axis.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define DEVICES "/dev/input"
#define MOST_FILES 1024
#define REAL(name, result, ...) ((result (*)(__VA_ARGS__))dlsym(RTLD_NEXT, name))

static struct device {
    int is_mock;
    struct input_id id;
    unsigned char buttons[KEY_CNT / 8];
    unsigned char axes[ABS_CNT / 8];
    struct input_absinfo ranges[ABS_CNT];
} devices[MOST_FILES];

static int is_device(const char *path) { return strncmp(path, DEVICES, strlen(DEVICES)) == 0; }

static const char *redirected(const char *path) { return is_device(path) ? path + strlen("/dev/") : path; }

static void describe(struct device *device, const char *path) {
    char name[64];
    snprintf(name, sizeof name, "%s.txt", path + strlen(DEVICES "/"));
    FILE *file = fopen(name, "r");
    if (!file) return;

    struct input_id *id = &device->id;
    int count, code, minimum, maximum;
    device->is_mock = fscanf(file, "%hx %hx %hx %hx %d", &id->bustype, &id->vendor, &id->product, &id->version, &count) == 5;
    while (count-- > 0 && fscanf(file, "%d", &code) == 1) device->buttons[code / 8] |= 1 << code % 8;
    while (fscanf(file, "%d %d %d", &code, &minimum, &maximum) == 3) {
        device->axes[code / 8] |= 1 << code % 8;
        device->ranges[code] = (struct input_absinfo){.minimum = minimum, .maximum = maximum};
    }
    fclose(file);
}

DIR *opendir(const char *path) { return REAL("opendir", DIR *, const char *)(redirected(path)); }

int inotify_add_watch(int watcher, const char *path, unsigned mask) {
    return REAL("inotify_add_watch", int, int, const char *, unsigned)(watcher, redirected(path), mask);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int file = REAL("open", int, const char *, int, ...)(redirected(path), flags, va_arg(rest, int));
    va_end(rest);

    if (file >= 0 && file < MOST_FILES) {
        devices[file] = (struct device){0};
        if (is_device(path)) describe(&devices[file], path);
    }
    return file;
}

int ioctl(int file, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *answer = va_arg(rest, void *);
    va_end(rest);
    if (file < 0 || file >= MOST_FILES || !devices[file].is_mock || _IOC_TYPE(request) != 'E') {
        return REAL("ioctl", int, int, unsigned long, ...)(file, request, answer);
    }

    struct device *device = &devices[file];
    unsigned number = _IOC_NR(request);
    unsigned first_range = _IOC_NR(EVIOCGABS(0));
    memset(answer, 0, _IOC_SIZE(request));
    if (number == _IOC_NR(EVIOCGID)) memcpy(answer, &device->id, sizeof device->id);
    if (number == _IOC_NR(EVIOCGBIT(EV_KEY, 0))) memcpy(answer, device->buttons, sizeof device->buttons);
    if (number == _IOC_NR(EVIOCGBIT(EV_ABS, 0))) memcpy(answer, device->axes, sizeof device->axes);
    if (number - first_range < ABS_CNT) memcpy(answer, &device->ranges[number - first_range], sizeof *device->ranges);
    return 0;
}
