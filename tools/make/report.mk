# The page of `orderfile report`: its HTML, style and scripts, joined and turned into C bytes.

REPORT_PAGE := src/report/html/page
REPORT_SCRIPTS := $(sort $(wildcard $(REPORT_PAGE)/*.js))
REPORT_BYTES := $(BUILD)/generated/report_page.inc

OF_LIBS += $(filter-out $(OF_LIBS),-lz)

$(BUILD)/generated/report_page.html: $(REPORT_PAGE)/page.html $(REPORT_PAGE)/style.css $(REPORT_SCRIPTS)
	@mkdir -p $(@D)
	sed -e '/^@STYLE@$$/r $(REPORT_PAGE)/style.css' $(REPORT_SCRIPTS:%=-e '/^@SCRIPT@$$/r %') \
		-e '/^@[A-Z]*@$$/d' $< >$@

$(REPORT_BYTES): $(BUILD)/generated/report_page.html
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(BUILD)/obj/src/report/html/html.o lint: $(REPORT_BYTES)
