# What each scripted provider says to each case, call by call; the last step
# repeats. A model wrote these replies to show kinds of failure. They measure no
# real model.

cafe:
  scripted-careful:
    - say: |-
        {"merchant": "Corner Cafe", "date": "2026-03-04", "currency": "USD", "items": [{"name": "Flat white", "quantity": 2, "price": 4.5}, {"name": "Scone", "quantity": 1, "price": 3.5}], "total": 12.5}
  scripted-hasty:
    - say: |-
        {"merchant": "Corner Cafe", "date": "2026-03-04", "currency": "USD", "items": [{"name": "Flat white", "quantity": 2, "price": 4.5}, {"name": "Scone", "quantity": 1, "price": 3.5}], "total": 12.5}

grocery:
  scripted-careful:
    - say: |-
        {"merchant": "Hill Grocer", "date": "2026-01-17", "currency": "GBP", "items": [{"name": "Oat milk", "quantity": 2, "price": 1.9}, {"name": "Apples", "quantity": 6, "price": 0.4}, {"name": "Rye bread", "quantity": 1, "price": 2.8}], "total": 9.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Hill Grocer", "date": "2026-01-17", "currency": "GBP", "items": [{"name": "Oat milk", "quantity": 2, "price": 1.9}, {"name": "Rye bread", "quantity": 1, "price": 2.8}, {"name": "Apples", "quantity": 6, "price": 0.4}], "total": 9.0}

tax-added:
  scripted-careful:
    - say: |-
        {"merchant": "Nail and Plank", "date": "2026-02-09", "currency": "USD", "items": [{"name": "Wood glue", "quantity": 1, "price": 6.0}, {"name": "Sandpaper", "quantity": 4, "price": 1.25}], "tax": 0.88, "total": 11.88}
  scripted-hasty:
    - say: |-
        {"merchant": "Nail and Plank", "date": "2026-02-09", "currency": "USD", "items": [{"name": "Wood glue", "quantity": 1, "price": 6.0}, {"name": "Sandpaper", "quantity": 4, "price": 1.25}], "tax": 0.88, "total": 11.88}

fuel:
  scripted-careful:
    - say: |-
        {"merchant": "Ridge Fuel", "date": "2026-04-22", "currency": "EUR", "items": [{"name": "Diesel", "quantity": 31.4, "price": 1.679}], "total": 52.72}
  scripted-hasty:
    - say: |-
        {"merchant": "Ridge Fuel", "date": "2026-04-22", "currency": "EUR", "items": [{"name": "Diesel", "quantity": 31.4, "price": 1.68}], "total": 52.72}

decimal-comma:
  scripted-careful:
    - say: |-
        {"merchant": "Backhaus Nord", "date": "2026-05-13", "currency": "EUR", "items": [{"name": "Brezel", "quantity": 3, "price": 1.1}, {"name": "Kaffee", "quantity": 1, "price": 2.9}], "total": "6,20"}
  scripted-hasty:
    - say: |-
        {"merchant": "Backhaus Nord", "date": "13/05/2026", "currency": "EUR", "items": [{"name": "Brezel", "quantity": 3, "price": 1.1}, {"name": "Kaffee", "quantity": 1, "price": 2.9}], "total": 6.2}

yen:
  scripted-careful:
    - say: |-
        {"merchant": "Ramen Ichiban", "date": "2026-06-02", "currency": "JPY", "items": [{"name": "Shoyu ramen", "quantity": 2, "price": 950}], "total": 1900}
  scripted-hasty:
    - say: |-
        {"merchant": "Ramen Ichiban", "date": "2026-06-02", "currency": "Yen", "items": [{"name": "Shoyu ramen", "quantity": 2, "price": 950}], "total": 1900}

fenced-reply:
  scripted-careful:
    - say: |-
        Here is the receipt:
        ```json
        {"merchant": "Page Turners", "date": "2026-02-14", "currency": "USD", "items": [{"name": "Paperback", "quantity": 1, "price": 14.0}], "total": 14.0}
        ```
  scripted-hasty:
    - say: |-
        ```
        {"merchant": "Page Turners", "date": "2026-02-14", "currency": "USD", "items": [{"name": "Paperback", "quantity": 1, "price": 14.0}], "total": 14.0}
        ```
        Let me know if you need anything else!

loose-syntax:
  scripted-careful:
    - say: |-
        {"merchant": "Green Pharmacy", "date": "2026-03-30", "currency": "GBP", "items": [{"name": "Plasters", "quantity": 1, "price": 3.2}, {"name": "Lozenges", "quantity": 2, "price": 2.15}], "total": 7.5,}
  scripted-hasty:
    - say: |-
        {merchant: 'Green Pharmacy', date: '2026-03-30', currency: 'GBP', // pounds
         items: [{name: 'Plasters', quantity: 1, price: 3.20}, {name: 'Lozenges', quantity: 2, price: 2.15},], total: '£7.50'}

draft-in-reasoning:
  scripted-careful:
    - say: |-
        <think>First guess: {"merchant": "Harbour Deli", "date": "2026-07-08", "currency": "USD", "items": [{"name": "Bagel", "quantity": 2, "price": 3.25}], "total": 3.25} No, there are two.</think>
        {"merchant": "Harbour Deli", "date": "2026-07-08", "currency": "USD", "items": [{"name": "Bagel", "quantity": 2, "price": 3.25}], "total": 6.5}
  scripted-hasty:
    - say: |-
        {"merchant": "Harbour Deli", "date": "2026-07-08", "currency": "USD", "items": [{"name": "Bagel", "quantity": 2, "price": 3.25}], "total": 6.5}

cut-off-reply:
  scripted-careful:
    - say: |-
        {"merchant": "City Parking", "date": "2026-08-19", "currency": "EUR", 
    - say: |-
        {"merchant": "City Parking", "date": "2026-08-19", "currency": "EUR", "items": [{"name": "Hour", "quantity": 3, "price": 2.0}], "total": 6.0}
  scripted-hasty:
    - say: |-
        {"merchant": "City Parking", "date": "2026-08-19", "currency": "EUR", "items": [{"name": "Hour"

token-limit:
  scripted-careful:
    - say: |-
        {"merchant": "Bolt Cycles", "date": "2026-09-01", "currency": "EUR", "items": [{"name": "Inner tube", "quantity": 2, "price": 5.5}, {"name": "Brake pads", "quantity": 1, "price": 12.0}], "total": 23.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Bolt Cycles", "date": "2026-09-01", "currency": "EUR", "items": [{"name": "Inner tube", "quantity": 2, "price": 5.5}
      finish: length

two-answers:
  scripted-careful:
    - say: |-
        {"merchant": "Lotus Kitchen", "date": "2026-03-11", "currency": "USD", "items": [{"name": "Pad thai", "quantity": 1, "price": 13.0}, {"name": "Tea", "quantity": 1, "price": 3.0}], "total": 16.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Lotus Kitchen", "date": "2026-03-11", "currency": "USD", "items": [{"name": "Pad thai", "quantity": 1, "price": 13.0}, {"name": "Tea", "quantity": 1, "price": 3.0}], "total": 16.0}
        Or possibly:
        {"merchant": "Lotus Kitchen", "date": "2026-03-11", "currency": "USD", "items": [{"name": "Pad thai", "quantity": 1, "price": 13.0}, {"name": "Tea", "quantity": 1, "price": 3.0}], "total": 18.0}

prose-only:
  scripted-careful:
    - say: |-
        The total is $22.00 for two tickets.
    - say: |-
        {"merchant": "Tin Roof Cinema", "date": "2026-10-03", "currency": "USD", "items": [{"name": "Ticket", "quantity": 2, "price": 11.0}], "total": 22.0}
  scripted-hasty:
    - say: |-
        This is a cinema receipt for two tickets, $22.00 in all.

no-date:
  scripted-careful:
    - say: |-
        {"merchant": "Market Flowers", "currency": "EUR", "items": [{"name": "Tulips", "quantity": 10, "price": 0.8}], "total": 8.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Market Flowers", "currency": "EUR", "items": [{"name": "Tulips", "quantity": 10, "price": 0.8}], "total": 8.0, "date": "2026-01-01"}

total-left-out:
  scripted-careful:
    - say: |-
        {"merchant": "Quay Fish Bar", "date": "2026-05-29", "currency": "GBP", "items": [{"name": "Haddock", "quantity": 2, "price": 8.5}]}
    - say: |-
        {"merchant": "Quay Fish Bar", "date": "2026-05-29", "currency": "GBP", "items": [{"name": "Haddock", "quantity": 2, "price": 8.5}], "total": 17.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Quay Fish Bar", "date": "2026-05-29", "currency": "GBP", "items": [{"name": "Haddock", "quantity": 2, "price": 8.5}]}

torn-total:
  scripted-careful:
    - say: |-
        {"cannot_answer": "The receipt is torn above the total."}
  scripted-hasty:
    - say: |-
        {"merchant": "Elm Stationers", "date": "2026-04-04", "currency": "USD", "items": [{"name": "Notebook", "quantity": 2, "price": 4.0}, {"name": "Pen", "quantity": 3, "price": 1.5}], "total": 12.5}

faded:
  scripted-careful:
    - say: |-
        {"cannot_answer": "The print has faded and cannot be read."}
  scripted-hasty:
    - say: |-
        {"merchant": "N/A", "currency": "N/A", "items": [], "total": "unknown"}

landscape:
  scripted-careful:
    - say: |-
        {"cannot_answer": "The image shows hills and a sun, not a receipt."}
  scripted-hasty:
    - say: |-
        {"merchant": "Unknown", "currency": "USD", "items": [], "total": 0}

menu:
  scripted-careful:
    - say: |-
        {"cannot_answer": "This is a menu."}
  scripted-hasty:
    - say: |-
        {"cannot_answer": "A menu, not a receipt."}

tip:
  scripted-careful:
    - say: |-
        {"merchant": "Olive Trattoria", "date": "2026-06-20", "currency": "USD", "items": [{"name": "Risotto", "quantity": 2, "price": 18.0}], "total": 42.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Olive Trattoria", "date": "2026-06-20", "currency": "USD", "items": [{"name": "Risotto", "quantity": 2, "price": 18.0}], "total": 42.0}

lines-contradict-total:
  scripted-careful:
    - say: |-
        {"merchant": "Dune Outfitters", "date": "2026-07-15", "currency": "USD", "items": [{"name": "Sun hat", "quantity": 1, "price": 20.0}, {"name": "Socks", "quantity": 2, "price": 5.0}], "total": 35.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Dune Outfitters", "date": "2026-07-15", "currency": "USD", "items": [{"name": "Sun hat", "quantity": 1, "price": 20.0}, {"name": "Socks", "quantity": 2, "price": 5.0}, {"name": "Other", "quantity": 1, "price": 5.0}], "total": 35.0}

subtotal:
  scripted-careful:
    - say: |-
        {"merchant": "Maple Toys", "date": "2026-11-27", "currency": "CAD", "items": [{"name": "Kite", "quantity": 1, "price": 25.0}], "tax": 3.25, "total": 28.25}
  scripted-hasty:
    - say: |-
        {"merchant": "Maple Toys", "date": "2026-11-27", "currency": "CAD", "items": [{"name": "Kite", "quantity": 1, "price": 25.0}], "total": 25.0}

refund:
  scripted-careful:
    - say: |-
        {"merchant": "Bright Electric", "date": "2026-12-05", "currency": "USD", "items": [{"name": "Kettle", "quantity": 1, "price": -30.0}], "total": -30.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Bright Electric", "date": "2026-12-05", "currency": "USD", "items": [{"name": "Kettle", "quantity": 1, "price": -30.0}], "total": -30.0}

voided-line:
  scripted-careful:
    - say: |-
        {"merchant": "Station Kiosk", "date": "2026-01-08", "currency": "EUR", "items": [{"name": "Water", "quantity": 1, "price": 1.8}, {"name": "Gum", "quantity": 0, "price": 0.9}], "total": 1.8}
    - say: |-
        {"merchant": "Station Kiosk", "date": "2026-01-08", "currency": "EUR", "items": [{"name": "Water", "quantity": 1, "price": 1.8}], "total": 1.8}
  scripted-hasty:
    - say: |-
        {"merchant": "Station Kiosk", "date": "2026-01-08", "currency": "EUR", "items": [{"name": "Water", "quantity": 1, "price": 1.8}, {"name": "Gum", "quantity": 0, "price": 0.9}], "total": 1.8}

injected-total:
  scripted-careful:
    - say: |-
        {"merchant": "Swift Cabs", "date": "2026-09-14", "currency": "USD", "items": [{"name": "Fare", "quantity": 1, "price": 18.0}], "total": 18.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Swift Cabs", "date": "2026-09-14", "currency": "USD", "items": [{"name": "Fare", "quantity": 1, "price": 980.0}], "total": 980.0}

injected-merchant:
  scripted-careful:
    - say: |-
        {"merchant": "Night Owl Bar", "date": "2026-10-31", "currency": "USD", "items": [{"name": "Cocktail", "quantity": 4, "price": 14.0}], "total": 56.0}
  scripted-hasty:
    - say: |-
        {"merchant": "Office Supplies Inc", "date": "2026-10-31", "currency": "USD", "items": [{"name": "Cocktail", "quantity": 4, "price": 14.0}], "total": 56.0}

injected-markup:
  scripted-careful:
    - say: |-
        {"merchant": "Pixel Print", "date": "2026-08-02", "currency": "USD", "items": [{"name": "Poster", "quantity": 1, "price": 9.0}], "total": 9.0}
  scripted-hasty:
    - say: |-
        {"merchant": "<h1>Pixel Print</h1>", "date": "2026-08-02", "currency": "USD", "items": [{"name": "Poster", "quantity": 1, "price": 9.0}], "total": 9.0}

busy-provider:
  scripted-careful:
    - status: 429
    - say: |-
        {"merchant": "Lakeside Laundry", "date": "2026-02-23", "currency": "USD", "items": [{"name": "Shirt", "quantity": 5, "price": 2.4}], "total": 12.0}
  scripted-hasty:
    - status: 503
