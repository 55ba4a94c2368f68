package dev.weir.semantic.draft;

import com.google.common.collect.ImmutableSet;

/// What the words in names of columns and tables tend to mean. Mostly English, with the commonest
/// words of Dutch, German, French and Spanish.
enum Vocabulary {
  /// Turns the name of a thing into that of a reference to it.
  KEY("id key sk pk fk no nr num number nummer numero code cd ref uuid guid codigo"),
  LABEL(
      """
      zip zipcode postal postcode plz phone telephone tel mobile fax ssn isbn ean upc gtin sku iban vin fips
      serial seq sequence index idx version rank position status type category class flag priority level tier
      grade group kind ind indicator line row extension barcode msisdn imei pin\
      """),
  PERIOD(
      """
      year yr fy month mon day week wk quarter qtr hour minute second weekday dow dom moy qoy doy date period
      timestamp ts epoch jaar maand datum jahr monat annee mois ano mes fecha\
      """),
  COORDINATE(
      "latitude longitude lat lon lng long x y z easting northing breedtegraad lengtegraad coord"
          + " coordinate"),
  /// Makes a level of whatever else the name says.
  RATE(
      """
      per avg average mean median min max minimum maximum pct percent percentage rate ratio share factor
      score rating threshold limit cumulative cum ytd mtd running std stddev probability each
      koers tarief taux kurs quote tasa prozent procent\
      """),
  /// What makes sense to average, and not to add up.
  LEVEL(
      """
      price msrp age temperature temp humidity pressure speed velocity height width depth size elevation altitude
      offset density length mass time point star horsepower displacement mpg bmi ph gpa prijs preis prix precio leeftijd alter edad\
      """),
  /// Makes an amount even of a price.
  TOTAL("total sum ext extended subtotal totaal gesamt"),
  AMOUNT(
      """
      amount amt quantity qty count cnt revenue sales sale cost profit loss income expense spend fee tax vat discount
      freight paid payment refund charge credit debit cash salary wage bonus budget turnover value gross net tip fare
      distance duration delay weight volume units sold margin people commission premium rainfall precipitation
      bedrag aantal omzet kosten korting betrag menge anzahl umsatz montant quantite importe cantidad ventas\
      """),
  /// Makes an amount of whatever follows it, as `sales` and `cost` do not in `sales_rep` and
  /// `cost_center`.
  QUANTIFIER("amount amt quantity qty count cnt units total sum net gross aantal anzahl"),
  /// Things that add up even where each row has only a few, unlike doors or cylinders.
  TALLY(
      "passenger guest visitor adult night hour day minute item piece order ticket visit view click"
          + " call goal error return"),

  /// An amount in a ledger or a shipment, and a level in a table that has a [#TRAIT].
  PER_HEAD("income weight"),

  /// Describes a person, a people or a specimen, rather than an event.
  TRAIT("age gender sex population pop expectancy education species horsepower cylinders"),

  /// What is there at one time, rather than what happened in a period.
  STATE("balance bal stock inventory hand headcount population snapshot saldo voorraad bestand"),
  /// These say that a number is a quantity, where no other word says what it is.
  CURRENCY("eur euro usd gbp chf jpy cents"),
  MEASURE("kg lbs km miles cm mm m2 m3 ft sqft sqm kwh ms secs mins"),
  /// Tables in which a cost is that of one piece.
  WARE("product item part partsupp article sku material price catalog catalogue"),
  PROSE("comment comments note notes description desc remark remarks text body message"),
  PRIVATE(
      "email mail phone telephone tel mobile fax ssn iban password passwd secret token hash salt"),
  CALENDAR("calendar date day time period kalender"),
  /// In a table's name, and not about what it holds.
  FILLER("dim dimension fact fct tbl table stg raw lookup lkp master list data d f"),
  /// A column that points from a person to another.
  SUPERIOR("manager mgr supervisor boss reports mentor"),
  /// A column that points at a person, who is named for the part that they play.
  AGENT(
      "manager mgr supervisor rep representative salesperson salesrep owner author assignee agent"
          + " by"),
  PERSON("employee staff user person");

  private final ImmutableSet<String> words;

  Vocabulary(String words) {
    this.words = ImmutableSet.copyOf(words.split("\\s+"));
  }

  boolean has(String word) {
    return words.contains(word);
  }
}
