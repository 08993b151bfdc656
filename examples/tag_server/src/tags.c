/* A server that keeps named values, as a plant's process image does, and its client.
 *
 *   tags serve PORT FILE        load NAME VALUE lines, write server.pid, and serve in the background
 *   tags PORT get NAME
 *   tags PORT set NAME VALUE
 *   tags PORT watch NAME        print each value that NAME gets
 */
#define _DEFAULT_SOURCE
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { MOST_TAGS = 64 };

static struct tag {
    char name[32], value[32];
    int watcher; /* A connection, or 0. */
} tags[MOST_TAGS];
static int tag_count;

static void check(int holds, const char *what) {
    if (!holds) {
        perror(what);
        exit(2);
    }
}

static struct sockaddr_in loopback(const char *port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(atoi(port)), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static void answer(int client) {
    char request[128] = "", verb[8] = "", name[32] = "", value[32] = "";
    int words = read(client, request, sizeof request - 1) > 0 ? sscanf(request, "%7s %31s %31s", verb, name, value) : 0;
    struct tag *tag = tags;
    while (tag < tags + tag_count && strcmp(tag->name, name) != 0) tag++;

    if (tag == tags + tag_count) {
        dprintf(client, "error: no tag %s\n", name);
    } else if (strcmp(verb, "watch") == 0) {
        if (tag->watcher) close(tag->watcher);
        tag->watcher = dup(client);
        dprintf(client, "watching %s\n", name);
    } else {
        if (strcmp(verb, "set") == 0 && words == 3) {
            strcpy(tag->value, value);
            if (tag->watcher) dprintf(tag->watcher, "%s changed to %s at %ld\n", name, value, (long)time(NULL));
        }
        dprintf(client, "%s = %s\n", name, tag->value);
    }
    close(client);
}

static int serve(const char *port, const char *path) {
    FILE *file = fopen(path, "r");
    check(file != NULL, path);
    while (tag_count < MOST_TAGS && fscanf(file, "%31s %31s", tags[tag_count].name, tags[tag_count].value) == 2) tag_count++;

    struct sockaddr_in address = loopback(port);
    int listener = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    check(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 16) == 0, "listen");

    /* The parent ends only now, so whoever started it can connect at once. */
    pid_t server = fork();
    check(server >= 0, "fork");
    if (server > 0) {
        FILE *pid = fopen("server.pid", "w");
        check(pid && fprintf(pid, "%ld\n", (long)server) > 0 && fclose(pid) == 0, "server.pid");
        return 0;
    }
    setsid();
    signal(SIGPIPE, SIG_IGN);
    for (;;) answer(accept(listener, NULL, NULL));
}

int main(int count, char **words) {
    if (count == 4 && strcmp(words[1], "serve") == 0) return serve(words[2], words[3]);
    if (count != 4 && count != 5) {
        fputs("usage: tags serve PORT FILE | tags PORT get|set|watch NAME [VALUE]\n", stderr);
        return 2;
    }
    struct sockaddr_in address = loopback(words[1]);
    int server = socket(AF_INET, SOCK_STREAM, 0), failed = 0;
    check(connect(server, (struct sockaddr *)&address, sizeof address) == 0, "connect");
    dprintf(server, "%s %s %s\n", words[2], words[3], count == 5 ? words[4] : "");

    char line[128];
    for (FILE *replies = fdopen(server, "r"); fgets(line, sizeof line, replies); fflush(stdout)) {
        fputs(line, stdout);
        failed |= strncmp(line, "error", 5) == 0;
    }
    return failed;
}
