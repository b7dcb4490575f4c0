// The functions that coverage counts, in a tree of source directories and files.

/**
 * @typedef {object} SourceFunction
 * @property {string} name
 * @property {number} size
 * @property {boolean} covered
 * @property {string | null} file
 * @property {number} line
 */

/**
 * Each function is four numbers: its index in the FunctionTable less that of the one before, the
 * bytes of its fragments, its line, and 1 if it ran.
 * @typedef {{path: string | null, functions: number[]}} SourceFile
 */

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
		/** @type {Map<string, SourceNode>} */
		this.children = new Map();
		/** @type {SourceFunction[]} */
		this.own = [];
		this.totals = {functions: 0, covered: 0, bytes: 0, covered_bytes: 0};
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
			node.totals.covered += Number(item.covered);
			node.totals.covered_bytes += item.covered ? item.size : 0;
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
			this.own = only.own;
			this.children = only.children;
			this.children.forEach(child => child.parent = this);
		}
	}
}

/**
 * @param {SourceFile[]} files
 * @param {FunctionTable} table
 */
function makeSourceTree(files, table)
{
	const root = new SourceNode("All sources", null);
	for (const {path, functions} of files) {
		const names = path ? path.split(/(?<=\/)/) : [UNKNOWN_SOURCE];
		const node = names.reduce((parent, name) => parent.child(name), root);
		for (let at = 0, index = 0; at < functions.length; at += 4) {
			index += functions[at];
			node.add({
				name: table.names[index],
				size: table.sizes[index] + functions[at + 1],
				line: functions[at + 2],
				covered: functions[at + 3] === 1,
				file: path,
			});
		}
	}
	const waiting = [...root.children.values()];
	for (const node of waiting) {
		node.shorten();
		node.children.forEach(child => waiting.push(child));
	}
	root.unfoldLargest();
	return root;
}

/**
 * @template {{file: string | null, line: number | null}} Row
 * @returns {Column<Row>}
 */
function sourceColumn()
{
	return {
		title: "Source",
		classes: "half",
		cell: ({file, line}) => {
			const place = code(file ? fileName(file) + (line ? `:${line}` : "") : "");
			place.title = visible(file ?? "");
			return place;
		},
	};
}
