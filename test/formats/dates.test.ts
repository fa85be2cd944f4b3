import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDate } from "../../src/formats/dates.js";

test.each([
  "Tue, 05 Mar 2024 10:00:00 GMT",
  "Fri, 5 Mar 24 5:00 EST",
  "Tue, 05 Mar 2024 17:00:00 GMT+7",
  "Tue, 05 Mar 2024 15:30:00 +530",
  "Tue, 05 Mar 2024 11:00:00 +0100 (CET)",
  "Tue, 05 Mar 2024 05:00:00 --0500",
  "Tue, 05 Mar 2024 05:00:00 Eastern Standard Time",
  "Tue, 05 Mar 2024 02:00:00 America/Los_Angeles",
  "Tuesday, 05-Mar-24 10:00:00 GMT",
  "Tue Mar  5 10:00:00 2024",
  "March 5th, 2024 at 2am PT",
  "2024-03-05T10:00:00",
  "2024-03-05T11:00:00 01:00",
  "2024-3-5 11:00+01",
  "20240305T100000Z",
  "2024-065T10:00Z",
  "2024-W10-2T10:00Z",
  "03/05/2024 10:00 AM",
  "05.03.2024 10:00",
  "mar, 05 mar 2024 11:00:00 +0100",
  "5 de marzo de 2024 10:00",
  "Di, 05 Mrz 2024 11:00:00 MEZ",
  "вт, 5 марта 2024 13:00 MSK",
  "2024年3月5日 午後7:00 JST",
  "1709632800",
  "1709632800000",
  "1709632800.000",
  "/Date(1709632800000+0100)/",
  "202403051000",
  "2024-03-05T10.00.00Z",
  "2024-03-05T03:00:00:-0700",
  "2024-03-05 18:00:00 +0800 +08 m=+0.25",
  "Tue, 05 Mar 2024 03 -0700",
  "Tue, 05 Mar 2024 20:00:00 1000",
  "Tue, 05 Mar 2024 05:00:00 –0500",
  "Tue, 05 Mar 2024 05:00:00 Etc/GMT+5",
  "Tue, 05 Mar 2024 05:00:00 Eastern",
  "Tue, 05 Mar 2024 02:00:00 US/Pacific",
  "Tue, 05 Mar 2024 06:00:00 AT",
  "Tue, 05 Mar 2024 11:00:00 Central European Time",
  "Tue, 05 Mar 124 10:00:00 GMT",
  "5 Mar 2024 10h",
  "周二, 05 三月 2024 18:00:00 +0800",
  "화, 05 3월 2024 19:00:00 +0900",
  "٢٠٢٤-٠٣-٠٥ 10:00",
])("%s is 10:00 UTC on 5 March 2024", (text) => expect(parseDate(text)).toEqual(new Date("2024-03-05T10:00Z")));

test.each(["", "soon", "31 Feb 2024", "2024-03-05T37:00:00Z", "0001-01-01T00:00:00Z", "5 March", "5 Blah 2024"])(
  "%j is no date",
  (text) => expect(parseDate(text)).toBeUndefined(),
);

test("a day with a zone starts at that zone's midnight", () => {
  for (const zone of ["EST", "-0500"]) expect(parseDate(`5 Mar 2024 ${zone}`)).toEqual(new Date("2024-03-05T05:00Z"));
});

test("JavaScript's own spellings read back", () => {
  const dates = fc.date({ min: new Date("1900-01-01"), max: new Date("2200-01-01"), noInvalidDate: true });
  fc.assert(
    fc.property(dates, (date) => {
      expect(parseDate(date.toISOString())).toEqual(date);
      date.setUTCMilliseconds(0);
      expect(parseDate(date.toUTCString())).toEqual(date);
      expect(parseDate(date.toUTCString().toUpperCase())).toEqual(date);
    }),
    { seed: 1 },
  );
});

test.each(["10:00 AM - 5 Mar 2024", "10:00 - 2024-03-05"])("the dash of %s is no offset", (text) => {
  expect(parseDate(text)).toEqual(new Date("2024-03-05T10:00Z"));
});
