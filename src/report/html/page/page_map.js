// A layout's pages as a grid, coloured by when a run first touched each.

const RAMP_SHADES = 64;
const MAP_HEIGHT = 300;
const LARGEST_CELL = 36;

/** @param {string} name */
function themeValue(name)
{
	return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

function rampStops()
{
	return themeValue("--ramp").split(/\s+/);
}

function rampShades()
{
	const stops =
		rampStops().map(hex => [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16)));
	return Array.from({length: RAMP_SHADES}, (_, shade) => {
		const place = shade / (RAMP_SHADES - 1) * (stops.length - 1);
		const low = Math.min(Math.floor(place), stops.length - 2);
		const mixed = stops[low].map(
			(from, i) => from + (stops[low + 1][i] - from) * (place - low));
		return `rgb(${mixed.map(Math.round).join()})`;
	});
}

/**
 * @typedef {object} MapListener
 * @property {(page: number, x: number, y: number) => void} point -1 when it has left the map
 * @property {(page: number) => void} choose
 */

class PageMap
{
	/**
	 * @param {number} pageCount
	 * @param {MapListener} listener
	 */
	constructor(pageCount, listener)
	{
		this.pageCount = pageCount;
		this.listener = listener;
		this.cell = this.columns = 1;
		this.current = -1;
		this.cursor = element("div", "cursor");
		this.cursor.hidden = true;
		this.canvas = element("canvas", "");
		this.canvas.tabIndex = 0;
		this.canvas.setAttribute("role", "img");
		this.canvas.onmousemove = event => this.point(this.pageAt(event));
		this.canvas.onmouseleave = this.canvas.onblur = () => this.point(-1);
		this.canvas.onclick = event => this.choose(this.pageAt(event));
		this.canvas.onkeydown = event => this.press(event);
		this.element = element("div", "map", this.canvas, this.cursor);
	}

	/** @param {MouseEvent} event */
	pageAt(event)
	{
		const box = this.canvas.getBoundingClientRect();
		const column = Math.floor((event.clientX - box.left) / this.cell);
		const page =
			Math.floor((event.clientY - box.top) / this.cell) * this.columns + column;
		return column >= 0 && column < this.columns && page >= 0 && page < this.pageCount
			? page
			: -1;
	}

	/** @param {number} page */
	corner(page)
	{
		return [
			page % this.columns * this.cell, Math.floor(page / this.columns) * this.cell
		];
	}

	/** @param {number} page */
	point(page)
	{
		this.current = page;
		this.cursor.hidden = page < 0;
		const [x, y] = this.corner(page), box = this.canvas.getBoundingClientRect();
		const side = `${this.cell}px`;
		Object.assign(this.cursor.style,
			{left: `${x}px`, top: `${y}px`, width: side, height: side});
		this.listener.point(
			page, box.left + x + this.cell / 2, box.top + y + this.cell / 2);
	}

	/** @param {number} page */
	choose(page)
	{
		if (page >= 0)
			this.listener.choose(page);
	}

	/** @param {KeyboardEvent} event */
	press(event)
	{
		const step = {
			ArrowLeft: -1,
			ArrowRight: 1,
			ArrowUp: -this.columns,
			ArrowDown: this.columns
		}[event.key];
		if (event.key === "Enter")
			this.choose(this.current);
		if (!step)
			return;
		event.preventDefault();
		const page = this.current < 0 ? 0 : this.current + step;
		if (page >= 0 && page < this.pageCount)
			this.point(page);
	}

	/**
	 * Sizes the grid for the room that it has. Maps given the same @scaleCount get the same cells.
	 * @param {number} scaleCount
	 */
	fit(scaleCount)
	{
		const width = Math.max(this.element.clientWidth, LARGEST_CELL);
		const side = Math.round(Math.sqrt(width * MAP_HEIGHT / scaleCount));
		this.cell = Math.max(1, Math.min(side, LARGEST_CELL));
		this.columns = Math.floor(width / this.cell);
		const across = this.columns * this.cell;
		const down = Math.ceil(this.pageCount / this.columns) * this.cell;
		const density = Math.ceil(devicePixelRatio);
		Object.assign(this.canvas, {width: across * density, height: down * density});
		Object.assign(this.canvas.style, {width: `${across}px`, height: `${down}px`});
		this.canvas.getContext("2d")?.scale(density, density);
	}

	/**
	 * @param {Replay} replay
	 * @param {number} callsMade pages that are touched only by later calls stay blank
	 */
	paint(replay, callsMade)
	{
		const context =
			/** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
		const side = this.cell - (this.cell >= 6 ? 1 : 0), shades = rampShades();
		/** @param {number} page */
		const paintPage = page => {
			const [x, y] = this.corner(page);
			context.fillRect(x, y, side, side);
		};
		context.fillStyle = themeValue("--untouched");
		for (let page = 0; page < this.pageCount; page++)
			paintPage(page);
		for (let i = 0; i < replay.pages.length && replay.steps[i] < callsMade; i++) {
			context.fillStyle = shades[Math.floor(
				RAMP_SHADES * replay.steps[i] / replay.calls.length)];
			paintPage(replay.pages[i]);
		}
	}
}

function mapLegend()
{
	const ramp = element("span", "swatch ramp");
	ramp.style.background = `linear-gradient(to right, ${rampStops().join()})`;
	return [
		element("span", "", "Touched first"), ramp, element("span", "gap", "last"),
		element("span", "swatch"), element("span", "gap", "Not touched")
	];
}
