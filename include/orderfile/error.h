/* How every function of liborderfile reports failure. */
#ifndef ORDERFILE_ERROR_H
#define ORDERFILE_ERROR_H

/** Later releases may add values: treat any value other than OF_OK as a failure. */
enum of_status {
	OF_OK = 0,
	OF_E_NO_MEMORY = 1,
	OF_E_SYSTEM = 2,     /**< the operating system refused something */
	OF_E_INPUT = 3,	     /**< a file is damaged, or is not what the call needs */
	OF_E_NO_SYMBOLS = 4, /**< a binary is stripped */
	OF_E_LIMIT = 5,	     /**< the input is past a documented limit */
	OF_E_USAGE = 6,	     /**< the arguments are wrong, or do not go together */
	OF_E_CHECK = 7,	     /**< the work was done, and a check or threshold failed */
};

/** Filled in on failure. The message names the file, the cause and the way out. */
struct of_error {
	enum of_status status;
	char message[2044];
};

#endif
