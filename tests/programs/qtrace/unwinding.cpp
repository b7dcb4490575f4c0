// Leaves functions in every way there is, on several threads.
#include <pthread.h>
#include <setjmp.h>

static jmp_buf landing;
static thread_local volatile int sink;

extern "C" {

void leaf()
{
	sink = 1;
}

void *worker(void *)
{
	for (int i = 0; i < 10; i++)
		leaf();
	return nullptr;
}

void thrower()
{
	throw 1;
}

void catcher()
{
	try {
		thrower();
	} catch (int) {
		sink = 2;
	}
}

void leaper()
{
	longjmp(landing, 1);
}

void jumper()
{
	if (!setjmp(landing))
		leaper();
}
}

int main()
{
	pthread_t threads[3];
	for (pthread_t &thread : threads)
		pthread_create(&thread, nullptr, worker, nullptr);
	catcher();
	jumper();
	catcher();
	leaf();
	for (pthread_t thread : threads)
		pthread_join(thread, nullptr);
}
