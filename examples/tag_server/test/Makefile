all: ../bin/tags

../bin/tags: ../src/tags.c
	mkdir -p ../bin
	$(CC) -Wall -Wextra -o $@ ../src/tags.c

clean:
	rm -f ../bin/tags

.PHONY: all clean
