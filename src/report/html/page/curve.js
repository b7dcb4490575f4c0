// Pages touched against functions called.

/**
 * @typedef {object} Series
 * @property {string} label
 * @property {string} style its class
 * @property {number[]} steps for each page in turn, the index of the call that first touched it
 */

const CURVE_HEIGHT = 250;
const CURVE_MARGIN = {
	left: 48,
	right: 112,
	top: 10,
	bottom: 40
};
const LABEL_SPACING = 15;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
function shape(tag, attributes, text = "")
{
	const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
	for (const [name, value] of Object.entries(attributes))
		made.setAttribute(name, String(value));
	made.textContent = text;
	return made;
}

/**
 * @param {Series} series
 * @param {number} callsMade
 */
function pagesAfter(series, callsMade)
{
	let low = 0, high = series.steps.length;
	while (low < high) {
		const middle = (low + high) >> 1;
		if (series.steps[middle] < callsMade)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/**
 * Round whole numbers from 0 up to @largest.
 * @param {number} largest
 * @param {number} most
 */
function axisTicks(largest, most)
{
	const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(largest / most)));
	const step =
		magnitude * ([1, 2, 5].find(factor => largest <= factor * magnitude * most) ?? 10);
	return Array.from({length: Math.floor(largest / step) + 1}, (_, i) => i * step);
}

class Curve
{
	/**
	 * @param {Series[]} seriesList
	 * @param {number} callCount
	 * @param {number} width
	 */
	constructor(seriesList, callCount, width)
	{
		this.seriesList = seriesList;
		this.callCount = Math.max(1, callCount);
		this.mostPages = Math.max(1, ...seriesList.map(series => series.steps.length));
		this.plotWidth = Math.max(40, width - CURVE_MARGIN.left - CURVE_MARGIN.right);
		this.element = shape("svg", {
			width,
			height: CURVE_HEIGHT,
			role: "img",
			"aria-label": seriesList
					      .map(series => `${series.label}: ${
							   counted(series.steps.length, "page")}`)
					      .join(", "),
		});
		this.drawAxes();
		for (const series of seriesList)
			this.drawLine(series);
		this.drawLabels();
	}

	/** @param {number} callsMade */
	x(callsMade)
	{
		return CURVE_MARGIN.left + this.plotWidth * callsMade / this.callCount;
	}

	/** @param {number} pages */
	y(pages)
	{
		const bottom = CURVE_HEIGHT - CURVE_MARGIN.bottom;
		return bottom - (bottom - CURVE_MARGIN.top) * pages / this.mostPages;
	}

	drawAxes()
	{
		const left = this.x(0), right = this.x(this.callCount);
		for (const pages of axisTicks(this.mostPages, 6)) {
			const y = this.y(pages);
			this.element.append(
				shape("line", {class: "grid", x1: left, x2: right, y1: y, y2: y}),
				shape("text", {x: left - 8, y: y + 4, "text-anchor": "end"},
					formatCount(pages)));
		}
		/** @type {(x: number, below: number, text: string) => void} */
		const caption = (x, below, text) => this.element.append(
			shape("text", {x, y: this.y(0) + below, "text-anchor": "middle"}, text));
		for (const calls of axisTicks(this.callCount, Math.max(2, this.plotWidth / 55)))
			caption(this.x(calls), 18, formatCount(calls));
		caption((left + right) / 2, 36, "Functions called so far");
	}

	/** @param {Series} series */
	drawLine(series)
	{
		const points = Math.min(this.callCount, Math.round(this.plotWidth));
		let path = `M${this.x(0)} ${this.y(0)}`;
		for (let point = 1; point <= points; point++) {
			const callsMade = Math.round(this.callCount * point / points);
			path += `L${this.x(callsMade)} ${this.y(pagesAfter(series, callsMade))}`;
		}
		this.element.append(shape("path", {class: series.style, d: path}));
	}

	/** Each goes at the end of its line, or just below the one above. */
	drawLabels()
	{
		let y = -Infinity;
		for (const series of this.seriesList.slice().sort(
			     (a, b) => b.steps.length - a.steps.length)) {
			y = Math.max(y + LABEL_SPACING, this.y(series.steps.length) + 4);
			this.element.append(shape("text",
				{class: `label ${series.style}`, x: this.x(this.callCount) + 8, y},
				`${series.label} ${formatCount(series.steps.length)}`));
		}
	}

	/**
	 * Shows the figures under the pointer, and tells @action how many calls that is.
	 * @param {(callsMade: number) => void} action
	 */
	follow(action)
	{
		const marker =
			shape("line", {class: "marker", y1: this.y(0), y2: CURVE_MARGIN.top});
		this.element.onmousemove = event => {
			const offset = event.clientX - this.element.getBoundingClientRect().left -
				this.x(0);
			const callsMade = Math.round(
				Math.min(Math.max(offset / this.plotWidth, 0), 1) * this.callCount);
			for (const end of ["x1", "x2"])
				marker.setAttribute(end, String(this.x(callsMade)));
			this.element.append(marker);
			showTooltip(event.clientX, event.clientY, [
				element("strong", "", `After ${counted(callsMade, "function")}`),
				...this.seriesList.map(
					series => element("div", "",
						`${series.label}: ${
							counted(pagesAfter(series, callsMade),
								"page")}`))
			]);
			action(callsMade);
		};
		this.element.onmouseleave = () => {
			marker.remove();
			hideTooltip();
			action(Infinity);
		};
	}
}
