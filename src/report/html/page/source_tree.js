// The functions that coverage counts, in a tree of source directories and files.

/**
 * @typedef {object} SourceFunction
 * @property {string} name
 * @property {number} size
 * @property {number} state one of STATE
 * @property {number} module
 * @property {string | null} file
 * @property {string} place the file's name and the line
 * @property {string} path the same, with the directories that the tree shows
 * @property {string[]} [otherNames]
 */

/**
 * Each function is five numbers: its index in the FunctionTable less that of the one before, the
 * bytes of its fragments, its line, its state and its module.
 * @typedef {{path: string | null, functions: number[]}} SourceFile
 */

/** As enum run_state has them. */
const STATE = {
	never: 0,
	unknown: 1,
	inTests: 2,
	ran: 3
};
const UNKNOWN_SOURCE = "(source not known)";

class SourceNode
{
	/**
	 * @param {string} name it ends in a slash for a directory
	 * @param {SourceNode | null} parent
	 */
	constructor(name, parent)
	{
		this.name = name;
		this.parent = parent;
		/** @type {string} the whole of it, which a link keeps */
		this.path = parent ? parent.path + name : "";
		/** @type {Map<string, SourceNode>} */
		this.children = new Map();
		/** @type {SourceFunction[]} */
		this.own = [];
		this.totals = {functions: 0, covered: 0, bytes: 0, unseenBytes: 0};
	}

	/** @param {string} name */
	child(name)
	{
		const child = this.children.get(name) ?? new SourceNode(name, this);
		this.children.set(name, child);
		return child;
	}

	/** @param {SourceFunction} item */
	add(item)
	{
		this.own.push(item);
		for (let node = /** @type {SourceNode | null} */ (this); node; node = node.parent) {
			node.totals.functions++;
			node.totals.bytes += item.size;
			node.totals.covered += Number(item.state >= STATE.inTests);
			node.totals.unseenBytes += item.state === STATE.never ? item.size : 0;
		}
	}

	/** This node and all below it. */
	nodes()
	{
		/** @type {SourceNode[]} */
		const found = [this];
		for (const node of found)
			node.children.forEach(child => found.push(child));
		return found;
	}

	/** Replaces a directory by its contents, while one holds most of the code. */
	unfoldLargest()
	{
		for (;;) {
			const all = [...this.children.values()].filter(
				child => child.name !== UNKNOWN_SOURCE);
			const known = all.reduce((sum, child) => sum + child.totals.bytes, 0);
			const largest = all.find(
				child => child.children.size && child.totals.bytes > 0.75 * known);
			if (!largest)
				return;
			this.children = new Map(
				[...this.children].filter(([, child]) => child !== largest));
			// A directory that holds everything is named once, and not in every row.
			const prefix = all.length > 1 ? largest.name : "";
			if (!prefix)
				this.name += `, in ${largest.name}`;
			for (const child of largest.children.values()) {
				Object.assign(child, {name: prefix + child.name, parent: this});
				this.children.set(child.name, child);
			}
		}
	}

	/** Makes one step of a chain of directories with nothing else in them. */
	shorten()
	{
		while (this.children.size === 1 && !this.own.length) {
			const [only] = this.children.values();
			this.name += only.name;
			this.path = only.path;
			this.own = only.own;
			this.children = only.children;
			this.children.forEach(child => child.parent = this);
		}
	}
}

/**
 * @param {string | null} file
 * @param {number | null} line
 */
function sourcePlace(file, line)
{
	return file ? file + (line ? `:${line}` : "") : "";
}

/**
 * @param {{file: string | null}} item
 * @param {string} shown
 */
function sourceCell({file}, shown)
{
	const cell = code(shown);
	cell.title = visible(file ?? "");
	return cell;
}

/**
 * @param {SourceFile[]} files
 * @param {FunctionTable} table
 */
function unpackFunctions(files, table)
{
	const shared = sharedDirectory(files.flatMap(({path}) => path ?? [])).length;
	/** @type {SourceFunction[]} */
	const all = [];
	for (const {path, functions} of files) {
		const name = path && fileName(path), below = path && path.slice(shared);
		for (let at = 0, index = 0; at < functions.length; at += 5) {
			index += functions[at];
			all.push({
				name: table.names[index],
				size: table.sizes[index] + functions[at + 1],
				state: functions[at + 3],
				module: functions[at + 4],
				file: path,
				place: sourcePlace(name, functions[at + 2]),
				path: sourcePlace(below, functions[at + 2]),
				otherNames: undefined,
			});
		}
	}
	return all;
}

/**
 * @param {SourceFunction[]} functions those of a file are together
 * @param {string} module the one that they are in, if any
 */
function makeSourceTree(functions, module = "")
{
	const root = new SourceNode(module ? `All sources of ${module}` : "All sources", null);
	let node = root;
	for (const item of functions) {
		if (item.file !== node.own[0]?.file) {
			const names = item.file ? item.file.split(/(?<=\/)/) : [UNKNOWN_SOURCE];
			node = names.reduce((parent, name) => parent.child(name), root);
		}
		node.add(item);
	}
	const waiting = [...root.children.values()];
	for (const node of waiting) {
		node.shorten();
		node.children.forEach(child => waiting.push(child));
	}
	root.unfoldLargest();
	return root;
}
