// The maps and the curve of one run in one module, and the list of a page that the reader has opened.

/**
 * @param {Module} module
 * @param {number} index of a layout
 */
function layoutName(module, index)
{
	return isCompared(module) ? ["Before", "After"][index] : "As linked";
}

/**
 * @param {Module} module
 * @param {Layout} layout
 */
function describeLayout(module, layout)
{
	const name = fileName(layout.binary);
	const isShared = module.layouts.some(
		other => other.binary !== layout.binary && fileName(other.binary) === name);
	if (!layout.predicted)
		return `${isShared ? layout.binary : name} as linked`;
	return module.order ? `predicted for ${fileName(module.order)}`
			    : "predicted for an order made from these same traces";
}

/**
 * @param {string} title
 * @param {string} remark
 * @param {Element} picture
 */
function captioned(title, remark, picture)
{
	return element("figure", "stack",
		element("figcaption", "", element("strong", "", title),
			element("span", "quiet", ` · ${remark}`)),
		picture);
}

class LayoutPictures
{
	/** @param {number} pageSize */
	constructor(pageSize)
	{
		this.pageSize = pageSize;
		/** @type {Module} */
		this.module = {name: "", order: null, layouts: []};
		this.run = 0;
		/** @type {PageMap[]} */
		this.pageMaps = [];
		this.mapFigures = element("div", "columns");
		this.legend = element("div", "row legend quiet");
		this.chosenPage = element("div", "stack");
		this.chosenPage.id = "chosen-page";
		this.maps = [this.mapFigures, this.legend, this.chosenPage];
		this.curve = element("div", "");
		this.curveFigure = captioned(
			"Pages touched", "point at the curve to replay the run", this.curve);
	}

	/** @param {HTMLElement} section whose width, like the theme, is part of the drawing */
	redrawWith(section)
	{
		let width = section.clientWidth;
		new ResizeObserver(() => {
			if (width !== section.clientWidth)
				this.draw();
			width = section.clientWidth;
		}).observe(section);
		matchMedia("screen and (prefers-color-scheme: dark)").onchange = () => this.draw();
	}

	/** @param {Module} module */
	showModule(module)
	{
		this.module = module;
		this.pageMaps =
			module.layouts.map((layout, index) => new PageMap(layout.code_pages, {
				point: (page, x, y) => this.point(index, page, x, y),
				choose: (page, byKeyboard) => this.choose(index, page, byKeyboard),
				dismiss: () => this.chosenPage.hidden = true,
			}));
		fill(this.mapFigures,
			...this.pageMaps.map((map, index) => captioned(layoutName(module, index),
						     describeLayout(module, module.layouts[index]),
						     map.element)));
	}

	/** @param {number} run */
	showRun(run)
	{
		this.run = run;
		this.chosenPage.hidden = true;
		this.draw();
	}

	/** @param {number} index of a layout */
	replay(index)
	{
		return /** @type {Replay} */ (this.module.layouts[index].runs[this.run].replay);
	}

	draw()
	{
		const {layouts} = this.module, last = layouts.length - 1;
		const scaleCount = Math.max(...layouts.map(layout => layout.code_pages));
		this.pageMaps.forEach((map, index) => {
			map.fit(scaleCount);
			const touched = `${this.replay(index).pages.length} of ${map.pageCount}`;
			map.canvas.setAttribute("aria-label",
				`${layoutName(this.module, index)}: ${
					touched} pages are touched. ` +
					"Use the arrow keys and Enter to list a page's functions.");
		});
		this.paint(Infinity);
		fill(this.legend, ...mapLegend(),
			element("span", "",
				`A square is a page of ${
					formatBytes(this.pageSize)}, in order of address. `,
				"Pick one to list its functions."));

		const series = layouts.map((_, index) => ({
			label: layoutName(this.module, index),
			style: index === last ? "after" : "before",
			steps: this.replay(index).steps,
		}));
		series.push({label: "Floor", style: "floor", steps: this.replay(last).floor_steps});
		const callCount =
			Math.max(this.replay(0).calls.length, this.replay(last).calls.length);
		const curve = new Curve(series, callCount, this.curve.clientWidth);
		curve.follow(callsMade => this.paint(callsMade));
		fill(this.curve, curve.element);
	}

	/** @param {number} callsMade */
	paint(callsMade)
	{
		this.pageMaps.forEach((map, index) => map.paint(this.replay(index), callsMade));
	}

	/** @type {(index: number, page: number) => Promise<[string, PageFunction[]]>} */
	async contents(index, page)
	{
		const layout = this.module.layouts[index];
		const functions = await functionsOfPage(layout, this.replay(index), page);
		return [pageHeading(layout, page, this.pageSize, functions), functions];
	}

	/** @type {(index: number, page: number, x: number, y: number) => void} */
	point(index, page, x, y)
	{
		if (page < 0)
			hideTooltip();
		else
			showTooltip(x, y,
				this.contents(index, page).then(found => pageTooltip(...found)));
	}

	/** @type {(index: number, page: number, byKeyboard: boolean) => Promise<void>} */
	async choose(index, page, byKeyboard)
	{
		const map = this.pageMaps[index];
		const [heading, functions] = await this.contents(index, page);
		const close = () => {
			this.chosenPage.hidden = true;
			map.takeFocus(page);
		};
		fill(this.chosenPage,
			element("div", "row spread",
				element("h3", "", `${layoutName(this.module, index)} · ${heading}`),
				button("button", "Close", close)),
			pageTable(functions));
		this.chosenPage.onkeydown = event => {
			if (event.key === "Escape")
				close();
		};
		this.chosenPage.hidden = false;
		if (byKeyboard)
			reveal(this.chosenPage);
		else
			this.chosenPage.scrollIntoView({block: "nearest"});
		hideTooltip();
	}
}
