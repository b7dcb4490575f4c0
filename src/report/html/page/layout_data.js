// The pages that each run touches in each module, and their sums.

/**
 * One run in one layout. Only the first few runs of a module have one.
 * @typedef {object} Replay
 * @property {number[]} calls functions, in order of first call
 * @property {number[]} pages in order of first touch
 * @property {number[]} steps for each of those, the index of the call that touched it
 * @property {number[]} floor_steps the same for the floor
 */

/**
 * @typedef {object} Usage
 * @property {number} pages
 * @property {number} floor
 * @property {number} functions
 * @property {number} bytes
 * @property {Replay} [replay]
 * @property {BlockUsage} [blocks]
 */

/**
 * @typedef {object} Layout
 * @property {string} binary
 * @property {boolean} predicted
 * @property {number} code_pages
 * @property {{page: number, address: string}[]} stretches where adjacent pages begin
 * @property {string} functions the name of its FunctionTable
 * @property {string} spans the name of the block that has each function's pages
 * @property {Usage[]} runs
 * @property {DataPages} [data]
 */

/**
 * @typedef {object} Module
 * @property {string} name
 * @property {string | null} order
 * @property {Layout[]} layouts before and after, or only the binary as linked
 */

/** @typedef {{source: string, label: string, has_order: boolean, is_complete: boolean}} Run */
/** @typedef {{page_size: number, runs: Run[], modules: Module[]}} LayoutData */

/**
 * Pages and bytes. With one layout, before and after are the same.
 * @typedef {object} Gain
 * @property {number} before
 * @property {number} after
 * @property {number} floor
 * @property {number} bytesBefore
 * @property {number} bytesAfter
 */

/** @param {Module} module */
function lastLayout(module)
{
	return module.layouts[module.layouts.length - 1];
}

/** @param {Module} module */
function isCompared(module)
{
	return module.layouts.length > 1;
}

/**
 * The runs in which any of the modules ran.
 * @param {LayoutData} data
 */
function activeRuns({runs, modules})
{
	return [...runs.keys()].filter(
		run => modules.some(module => lastLayout(module).runs[run].functions));
}

/**
 * The sum over the modules, as a mean of the runs.
 * @param {Module[]} modules
 * @param {number[]} runs
 * @param {(module: Module, run: number) => number} value
 */
function meanUsage(modules, runs, value)
{
	return shareOf(sum(modules, module => sum(runs, run => value(module, run))), runs.length);
}

/**
 * @param {Module[]} modules
 * @param {number[]} runs
 * @returns {Gain}
 */
function gainOf(modules, runs)
{
	/** @type {(at: number, key: "pages" | "floor" | "bytes") => number} */
	const mean = (at, key) => meanUsage(
		modules, runs, (module, run) => module.layouts.at(at)?.runs[run][key] ?? 0);
	return {
		before: mean(0, "pages"),
		after: mean(-1, "pages"),
		floor: mean(-1, "floor"),
		bytesBefore: mean(0, "bytes"),
		bytesAfter: mean(-1, "bytes"),
	};
}

/**
 * A relink changes sizes a little. More than that is other code, or other options.
 * @param {Gain} gain
 */
function otherCodeWarning({bytesBefore, bytesAfter})
{
	return Math.abs(bytesAfter - bytesBefore) > 0.02 * bytesBefore &&
		`The functions that ran take ${formatBytes(bytesBefore)} before and ` +
		`${formatBytes(bytesAfter)} after, so the change is not due to order alone.`;
}

/** @param {Run[]} runs */
function runNames(runs)
{
	const names = runs.map(run => fileName(run.source));
	/** @type {Map<string, number>} */
	const uses = new Map();
	names.forEach(name => uses.set(name, (uses.get(name) ?? 0) + 1));
	return names.map((name, run) => uses.get(name) === 1 ? name : `${name}, run ${run + 1}`);
}
