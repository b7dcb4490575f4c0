dnl Nothing here knows of the orders: the compiler that `configure` is given applies them.
AC_INIT([shapes], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
