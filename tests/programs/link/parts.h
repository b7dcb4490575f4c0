#ifndef PARTS_H
#define PARTS_H

#define APART __attribute__((noinline, used))

extern volatile int total;

int run(int n);
int second(int n);
int fourth(int n);
int rare(int n);
int spare_three(int n);

#endif
