/* What a table's header says: units, the order of the columns, and an index. */
#include "tests/case/cases.h"

#define SI "lattice = { size = [8, 4]; dx = 1; }; flow = { viscosity = 0.1; density = 1; }; " RUN SCALAR
#define UNDER(key) "boundaries = { left = { " key " }; };"
#define TABLE "{ table = \"in.csv\"; }"
#define PRESSURE UNDER("pressure = " TABLE ";")
#define VELOCITY UNDER("velocity = (" TABLE ", 0);")

/* The rows are at times 0 and 2, with values 1 and 5. */
#define COMMAS "\n0,1\n2,5\n"
#define BLANKS "\n0 1\n2 5\n"
#define TURNED "\n1,0\n5,2\n"

static const struct {
    const char *spec, *table;
    double time, value; /* their units, in the case's */
} converted[] = {
    {SI PRESSURE, "time (min),p" COMMAS, 60, 1},
    {SI PRESSURE, "t [h],pressure (kPa)" COMMAS, 3600, 1e3},
    {SI PRESSURE, "time_days,pressure_bar" COMMAS, 86400, 1e5},
    {SI PRESSURE, "Time/ms,p / MPa" COMMAS, 1e-3, 1e6},
    {SI PRESSURE, "TIME (MIN),p (gauge) [mPa]" COMMAS, 60, 1e-3},
    {SI PRESSURE, "Elapsed time in hours,p in N/mm^2" COMMAS, 3600, 1e6},
    {SI PRESSURE, "timeMs,p(t)" COMMAS, 1e-3, 1},
    {SI PRESSURE, "minutes,p_min" COMMAS, 60, 1},
    {SI PRESSURE, "\"time..min.\",\"p..mbar.\"" COMMAS, 60, 100},
    {SI PRESSURE, "Zeit [\xB5s];Druck [hPa]\n0;1\n2;5\n", 1e-6, 100},
    {SI PRESSURE, "time,pressure\nmin,kPa" COMMAS, 60, 1e3},
    {SI PRESSURE, "Time\tInlet pressure\n(h)\t[bar]\nlogged\tmean" BLANKS, 3600, 1e5},
    {SI PRESSURE, "\"time\n(min)\",\"pressure\n(kPa)\"" COMMAS, 60, 1e3},
    {SI PRESSURE, "time (min) inlet pressure (kPa)" BLANKS, 60, 1e3},
    {SI PRESSURE, "# time (min), p (kPa)" BLANKS, 60, 1e3},
    {SI PRESSURE, "# t p\n# h bar" BLANKS, 3600, 1e5},
    {SI PRESSURE, "t (min),Probe #1 (kPa)\n# valve opened (by hand)" COMMAS, 60, 1e3},
    {SI PRESSURE, ",pressure (kPa)" COMMAS, 1, 1e3},
    {SI VELOCITY, "t,velocity [mm/s]" COMMAS, 1, 1e-3},
    {SI VELOCITY, "t,u_cm_per_min" COMMAS, 1, 0.01 / 60},
    {SI VELOCITY, "t,u_mm_s" COMMAS, 1, 1e-3},
    {SI VELOCITY, u8"t,u (\u00B5m s\u207B\u00B9)" COMMAS, 1, 1e-6},
    {SI VELOCITY, "t,u (ms-1)" COMMAS, 1, 1},
    {SI VELOCITY, "t,u_bar" COMMAS, 1, 1},
    {SI UNDER("scalar = " TABLE ";"), "t (d),c (mg/L)" COMMAS, 86400, 1},
    {SI UNDER("scalar_supply = " TABLE ";"), "t,flux (mol/m2/s)" COMMAS, 1, 1},
    {SI PRESSURE, u8"\u65F6\u95F4\uFF08min\uFF09,p\u00A0kPa" COMMAS, 60, 1e3},
    /* The time second. */
    {SI PRESSURE, "p,t" TURNED, 1, 1},
    {SI PRESSURE, "Druck (kPa),Zeit (min)" TURNED, 60, 1e3},
    {SI PRESSURE, "p,elapsed_s" TURNED, 1, 1},
    {SI PRESSURE, "p,hours" TURNED, 3600, 1},
    {SI PRESSURE, "kPa,s" TURNED, 1, 1e3},
    {SI PRESSURE, "p,t\nkPa,min" TURNED, 60, 1e3},
    {SI PRESSURE, "p (kPa) t (min)\n1 0\n5 2\n", 60, 1e3},
    {SI UNDER("scalar = " TABLE ";"), "T,t" TURNED, 1, 1},
    /* Words that are no units, and no names of columns. */
    {SI UNDER("scalar = " TABLE ";"), "x,T" COMMAS, 1, 1},
    {SI PRESSURE, "x,h" COMMAS, 1, 1},
    {SI PRESSURE, "# pressure, over time" COMMAS, 1, 1},
    {SI PRESSURE, "# Time series (run 3)" COMMAS, 1, 1},
    {SI PRESSURE, "# two days, converted from kPa" COMMAS, 1, 1},
    {SI PRESSURE, "# time series at 2 bar" COMMAS, 1, 1},
    {SI PRESSURE, "# pipe diameter (mm)" COMMAS, 1, 1},
    {SI PRESSURE, "# logged for two days" COMMAS, 1, 1},
    {SI PRESSURE, "Time,12:00\nInterval (ms),100\nx,p (inlet)" COMMAS, 1, 1},
    {BASE PRESSURE, "t (steps),p (lattice units)" COMMAS, 1, 1},
    {BASE PRESSURE, "t (s),p (Pa)" COMMAS, 1, 1},
    /* An index, from pandas and from R. */
    {BASE PRESSURE, ",t,value\n0,0.0,1.0\n1,2.0,5.0\n", 1, 1},
    {SI PRESSURE, ";p (kPa);time (min)\n7;1,0;0,0\n3;5,0;2,0\n", 60, 1e3},
    {SI PRESSURE, "\ttime (h)\tinlet p\n0\t0\t1\n1\t2\t5\n", 3600, 1},
    {BASE PRESSURE, "\"\",\"t\",\"p\"\n\"1\",0,1\n\"2\",2,5\n", 1, 1},
    {BASE PRESSURE, "\"t\" \"p\"\n\"1\" 0 1\n\"2\" 2 5\n", 1, 1},
};

START_TEST(header_is_followed) {
    write_text("in.csv", converted[_i].table);
    duet_case *spec = parse(converted[_i].spec);
    const duet_condition *left = &spec->sides[DUET_LEFT].segments[0].condition;
    const duet_value *signal = left->pressure.given ? &left->pressure
                               : left->scalar.given ? &left->scalar
                                                    : left->velocity;
    assert_near(duet_value_at(signal, 0, 0, 0.5 * converted[_i].time) / converted[_i].value, 2, 1e-14);
    duet_case_free(spec);
}
END_TEST

static const char *const refused[][3] = {
    {BASE PRESSURE, "Log\ntime (min),p" COMMAS,
     "in.csv:2: the header gives the time in 'min', which means nothing without"},
    {BASE PRESSURE, "t,p (kPa)" COMMAS, "write the values in lattice units"},
    {SI PRESSURE, "time (fortnights),p" COMMAS, "'fortnights', which Duet does not know"},
    {SI PRESSURE, "time,p\nfortnights,Pa" COMMAS, "in.csv:2: the header gives the time in 'fortnights'"},
    {SI PRESSURE, "time (m),p" COMMAS, "'m', which measures something else"},
    {SI PRESSURE, "time_years,p" COMMAS, "'years', which can mean several things; write the times in s"},
    {SI PRESSURE, "t/T,p" COMMAS, "gives the time in 'T'"},
    {SI PRESSURE, "step,p" COMMAS, "belongs to a case in lattice units"},
    {SI PRESSURE, "t,p (mpa)" COMMAS, "can mean several things"},
    {SI PRESSURE, "time in fortnights,p" COMMAS, "gives the time in 'fortnights'"},
    {SI PRESSURE, "# originally in kPa" COMMAS, "may be only a remark"},
    {SI PRESSURE, "t,p at 2 bar" COMMAS, "can mean several things"},
    {SI PRESSURE, "t,p_atm" COMMAS, "can mean several things"},
    {SI PRESSURE, "t,p (10^5 Pa)" COMMAS, "write the values in Pa"},
    {SI PRESSURE, "t,p (bar)\n0,1e307\n", "too large"},
    {SI VELOCITY, "t,Q_mL_min" COMMAS, "measures something else; write the values in m/s"},
    {SI VELOCITY, "t,u in/s" COMMAS, "gives the value in"},
    {SI UNDER("scalar_supply = " TABLE ";"), "t,flux (mg/m2/day)" COMMAS, "Duet cannot convert"},
    {BASE PRESSURE, ",p,q\n0,0,1\n1,2,5\n", "if the first is an index, call the time's column t"},
    {BASE PRESSURE, "t,p\n0,1,5\n1,2,5\n", "it has 3 numbers"},
    {BASE PRESSURE, ",t,p\n0,0,1\n1,2,\n", "in.csv:3: '1,2,' is not a time and a value"},
};

START_TEST(doubtful_header_is_refused) {
    write_text("in.csv", refused[_i][1]);
    assert_refused((refusal)REFUSAL(refused[_i][2], refused[_i][0]));
}
END_TEST

bool add_tests(TCase *tests) {
    tcase_add_loop_test(tests, header_is_followed, 0, DUET_COUNT(converted));
    tcase_add_loop_test(tests, doubtful_header_is_refused, 0, DUET_COUNT(refused));
    return true;
}
