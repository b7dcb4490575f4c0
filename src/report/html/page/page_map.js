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
 * @property {(page: number, byKeyboard: boolean) => void} choose
 * @property {() => void} dismiss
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
		this.firstTouched = 0;
		this.cursor = element("div", "cursor");
		this.cursor.hidden = true;
		this.canvas = element("canvas", "");
		this.canvas.tabIndex = 0;
		this.canvas.setAttribute("role", "img");
		this.canvas.onpointermove = event => {
			if (event.pointerType !== "touch")
				this.point(this.pageAt(event));
		};
		this.canvas.onmouseleave = this.canvas.onblur = () => this.point(-1);
		this.canvas.onfocus = () => {
			if (this.current < 0 && this.canvas.matches(":focus-visible"))
				this.moveTo(this.firstTouched);
		};
		this.canvas.onclick = event => {
			if (this.pageAt(event) >= 0)
				listener.choose(this.pageAt(event), false);
		};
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
	placeCursor(page)
	{
		this.current = page;
		this.cursor.hidden = page < 0;
		const [x, y] = this.corner(page), side = `${this.cell}px`;
		Object.assign(this.cursor.style,
			{left: `${x}px`, top: `${y}px`, width: side, height: side});
	}

	/** @param {number} page */
	point(page)
	{
		this.placeCursor(page);
		const box = this.cursor.getBoundingClientRect();
		this.listener.point(page, box.left + this.cell / 2, box.top + this.cell / 2);
	}

	/** @param {number} page */
	moveTo(page)
	{
		this.placeCursor(page);
		this.cursor.scrollIntoView({block: "nearest"});
		this.point(page);
	}

	/**
	 * Goes back to a page without its tooltip.
	 * @param {number} page
	 */
	takeFocus(page)
	{
		this.placeCursor(page);
		this.canvas.focus();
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
		const page = this.current < 0 ? this.firstTouched : this.current + (step ?? 0);
		if (event.key === "Escape" && byId("tooltip").hidden)
			this.listener.dismiss();
		if (event.key === "Enter" || event.key === " ")
			this.listener.choose(page, true);
		else if (!step)
			return;
		else if (page >= 0 && page < this.pageCount)
			this.moveTo(page);
		event.preventDefault();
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
		this.firstTouched = replay.pages[0] ?? 0;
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
		element("span", "row", "Touched first", ramp, "last"),
		element("span", "row", element("span", "swatch"), "Not touched")
	];
}
