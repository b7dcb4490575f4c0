// The blocks of JSON that follow the page. Large ones are compressed, and are read when first needed.

/** @type {Map<string, Promise<any>>} */
const dataBlocks = new Map();

/** @param {string} base64 */
function inflate(base64)
{
	const characters = atob(base64), bytes = new Uint8Array(characters.length);
	for (let i = 0; i < bytes.length; i++)
		bytes[i] = characters.charCodeAt(i);
	// TypeScript 4 does not know this class.
	const inflater = new (/** @type {any} */ (window).DecompressionStream)("deflate");
	return new Response(new Response(bytes).body?.pipeThrough(inflater)).json();
}

/** @param {HTMLElement | null} block */
async function parseBlock(block)
{
	const text = block?.textContent ?? "null";
	return block?.dataset.encoding === "deflate" ? inflate(text) : JSON.parse(text);
}

/**
 * Gives null if the report has no such block.
 * @param {string} name
 * @returns {Promise<any>}
 */
function readData(name)
{
	const block = dataBlocks.get(name) ?? parseBlock(document.getElementById(`data-${name}`));
	dataBlocks.set(name, block);
	return block;
}

/**
 * Every function of a binary, by index.
 * @typedef {{names: string[], sizes: number[]}} FunctionTable
 */
