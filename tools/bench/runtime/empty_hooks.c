/* The least that an instrumented program can cost. */

void __cyg_profile_func_enter(void *function, void *call_site)
{
	(void)function;
	(void)call_site;
}

void __cyg_profile_func_exit(void *function, void *call_site)
{
	(void)function;
	(void)call_site;
}

void __cyg_profile_func_enter_bare(void)
{
}
