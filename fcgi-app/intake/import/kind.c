/* The fields of products, orders and FAQ entries. sql/functions/import/ gives them meaning. */
#include "intake/import/kind.h"

static const struct import_field product_fields[] = {
    {"handle", "Handle (Shopify)", CELL_CODE, "urlhandle", FIELD_IDENTIFIES},
    {"platform_id", "ID (WooCommerce)", CELL_CODE, "id+regularprice id+parent id+sku id+handle"},
    {"sku", "SKU", CELL_CODE,
     "variantsku variantssku productsku itemsku skucode productcode itemcode articlenumber "
     "articleno itemnumber itemno partnumber partno stockcode code reference ref productid itemid "
     "id",
     FIELD_IDENTIFIES},
    {"name", "Name", CELL_LINE, "title productname producttitle itemname product item article",
     FIELD_IDENTIFIES},
    {"sale_price", "Sale price", CELL_AMOUNT, "specialprice offerprice"},
    {"price", "Price", CELL_AMOUNT,
     "variantprice variantsprice regularprice unitprice sellingprice retailprice listprice "
     "productprice newprice priceeach priceusd priceeur pricegbp"},
    {"regular_price", "Price before the sale", CELL_AMOUNT,
     "variantcompareatprice variantsregularprice variantscompareatprice compareatprice "
     "compareprice wasprice "
     "originalprice oldprice previousprice normalprice"},
    {"stock", "Stock", CELL_NUMBER,
     "variantinventoryqty variantinventoryquantity variantsinventoryquantity inventoryquantity "
     "inventoryqty quantityavailable qtyavailable availablequantity availableqty availablestock "
     "stockquantity stockqty stocklevel stockcount quantityinstock qtyinstock unitsinstock "
     "inventory quantity qty count counted units currentstock inventorycount",
     FIELD_ADDS_UP},
    {"on_hand", "On hand, if no stock is given", CELL_NUMBER,
     "stockonhand quantityonhand qtyonhand"},
    {"location", "Location of the stock", CELL_LINE,
     "locationname warehouse stocklocation branch store outlet"},
    {"allows_backorder", "Sold when out of stock", CELL_FLAG_OR_NUMBER,
     "variantinventorypolicy variantsinventorypolicy inventorypolicy continuesellingwhenoutofstock "
     "backordersallowed backorderallowed allowbackorders allowbackorder backorders backorder"},
    {"category", "Category", CELL_LINE,
     "categories categoriesname categoryname producttype productcategory department", FIELD_HEADS},
    {"tags", "Tags", CELL_HTML, "producttags tag keywords"},
    {"variant_image", "Variant's picture", CELL_FIRST_URL,
     "variantimageurl variantsimageurl variantsfeaturedimagesrc"},
    {"image_url", "Picture", CELL_FIRST_URL,
     "imagesrc productimageurl images imagessrc image imagelink imageurls productimage picture "
     "pictureurl photo photourl"},
    {"url", "Link", CELL_FIRST_URL, "permalink producturl productlink link onlinestoreurl webpage"},
    {"family", "Product that it is a variant of", CELL_LINE, "parentname parenttitle"},
    {"type", "Type", CELL_LINE, ""},
    {"specs", "Specifications", CELL_TEXT, "specifications specification features"},
    {"description", "Description", CELL_HTML,
     "body bodyhtml productdescription itemdescription longdescription details"},
    {"summary", "Short description", CELL_HTML, "shortdescription"},
    {"warranty", "Warranty", CELL_LINE, "guarantee warrantyperiod warrantyyears warrantymonths"},
    {"available", "In stock", CELL_FLAG_OR_NUMBER,
     "instock stockstatus availability variantsavailable"},
    {"published", "Published", CELL_FLAG, "publishedononlinestore active isactive enabled visible"},
    {"status", "Status (active or draft)", CELL_LINE, ""},
    {"parent", "Parent (WooCommerce)", CELL_CODE, "parentsku"},
    {"option1", "Option 1", CELL_LINE,
     "option1value attribute1value variantsoption1 variantstitle variant variation option"},
    {"option2", "Option 2", CELL_LINE, "option2value attribute2value variantsoption2 color colour"},
    {"option3", "Option 3", CELL_LINE, "option3value attribute3value variantsoption3 size"},
    {"option4", "Option 4", CELL_LINE, "option4value attribute4value flavour flavor scent"},
    {"option5", "Option 5", CELL_LINE, "option5value attribute5value"},
    {"option1_name", "Name of option 1", CELL_LINE, "attribute1name"},
    {"option2_name", "Name of option 2", CELL_LINE, "attribute2name"},
    {"option3_name", "Name of option 3", CELL_LINE, "attribute3name"},
    {"option4_name", "Name of option 4", CELL_LINE, "attribute4name"},
    {"option5_name", "Name of option 5", CELL_LINE, "attribute5name"},
    {"sale_starts", "Sale starts", CELL_TIME, "datesalepricestarts dateonsalefrom"},
    {"sale_ends", "Sale ends", CELL_TIME, "datesalepriceends dateonsaleto"},
    {"tracker", NULL, CELL_LINE, "variantinventorytracker inventorytracker"},
    {"source_key", NULL, CELL_LINE, ""},
    {"url_path", NULL, CELL_LINE, ""},
    {"stock_pool", NULL, CELL_LINE, ""},
    {"is_whole", NULL, CELL_FLAG, ""}, /* the row says all there is, so what it lacks is cleared */
    {0},
};

static const struct import_field order_fields[] = {
    {"number", "Order number", CELL_SERIAL,
     "ordernumber orderno ordernr ordernum ordername name+lineitemname name+financialstatus "
     "name+fulfillmentstatus order orderid orderref orderreference ordercode reference id "
     "invoicenumber name+trackingnumber",
     FIELD_IDENTIFIES | FIELD_BETRAYS},
    {"email", "E-mail", CELL_EMAIL,
     "billingemail customeremail emailaddress customeremailaddress buyeremail contactemail mail",
     FIELD_BETRAYS},
    {"status", "Status", CELL_STATUS, "orderstatus"},
    {"fulfillment_status", "Fulfilment status", CELL_STATUS,
     "fulfilmentstatus shippingstatus shipmentstatus deliverystatus", FIELD_BETRAYS},
    {"financial_status", "Payment status", CELL_LINE, "paymentstatus", FIELD_BETRAYS},
    {"total", "Total", CELL_NUMBER,
     "ordertotal ordertotalamount grandtotal totalprice totalamount amount ordervalue"},
    {"currency", "Currency", CELL_CURRENCY, "ordercurrency currencycode"},
    {"placed_at", "Date ordered", CELL_TIME,
     "createdat orderdate dateordered orderedat orderedon ordered placed placedon dateplaced "
     "datecreated created purchasedate saledate date+total date+email date+customer"},
    {"shipped_at", "Date shipped", CELL_TIME,
     "fulfilledat shipdate shippeddate shippingdate dateshipped shippedon dispatchdate "
     "dispatched dispatchedon datedispatched completeddate date+trackingnumber date+tracking"},
    {"delivered_at", "Date delivered", CELL_TIME, "delivereddate datedelivered deliveredon"},
    {"cancelled_at", "Date cancelled", CELL_TIME, "canceledat"},
    {"eta", "Expected delivery", CELL_TIME,
     "estimateddelivery estimateddeliverydate expecteddelivery expecteddeliverydate deliverydate"},
    {"tracking_number", "Tracking number", CELL_TRACKING,
     "trackingnumbers tracking trackingno trackingnr trackingcode trackingid awb awbno awbnumber "
     "waybill "
     "consignmentnumber shipmentstrackingnumber",
     FIELD_BETRAYS},
    {"carrier", "Carrier", CELL_LINE,
     "trackingcompany shippingcarrier shippingprovider trackingprovider courier shipper "
     "carriername trackingcarrier shipmentscarrier"},
    {"tracking_url", "Tracking link", CELL_URL,
     "trackinglink shipmentstrackingurl url+tracking_number link+tracking_number"},
    {"customer_name", "Customer", CELL_LINE,
     "billingname customer fullname buyer buyername shippingname recipient name", FIELD_BETRAYS},
    {"first_name", "First name", CELL_LINE, "billingfirstname customerfirstname"},
    {"last_name", "Last name", CELL_LINE, "billinglastname customerlastname surname",
     FIELD_BETRAYS},
    {"shipping_address", "Address or street", CELL_TEXT,
     "shippingaddress1 shippingaddress12 shippingstreet deliveryaddress address address1 "
     "addressline1 street "
     "shippingaddressaddress1 shippingaddressline1 shippingaddressstreet",
     FIELD_BETRAYS},
    {"address2", "Address, second line", CELL_LINE,
     "shippingaddress2 addressline2 shippingaddressaddress2 shippingaddressline2"},
    {"city", "City", CELL_LINE, "shippingcity town shippingaddresscity"},
    {"region", "State or region", CELL_LINE,
     "shippingprovince shippingstate shippingstatecode province state+city shippingaddressstate"},
    {"postcode", "Postcode", CELL_LINE,
     "shippingzip shippingpostcode zip zipcode postalcode shippingaddresszip "
     "shippingaddresspostcode shippingaddresspostalcode"},
    {"country", "Country", CELL_LINE, "shippingcountry shippingcountrycode shippingaddresscountry"},
    {"item_name", "Item", CELL_LINE,
     "lineitemname itemsname lineitemsname productname product products item items"},
    {"item_sku", "Item's SKU", CELL_CODE, "lineitemsku itemssku lineitemssku sku"},
    {"item_quantity", "Item's quantity", CELL_NUMBER,
     "lineitemquantity itemsquantity itemsqty lineitemsquantity quantity qty"},
    {"item_price", "Item's price", CELL_NUMBER,
     "lineitemprice itemsprice lineitemsprice unitprice itemcost price"},
    {"updated_at", NULL, CELL_TIME, ""},
    {"snapshot_of", NULL, CELL_LINE, ""}, /* see platform.h */
    {0},
};

static const struct import_field faq_fields[] = {
    {"id", "ID", CELL_LINE, "key slug"},
    {"question", "Question", CELL_TEXT, "questions faqquestion q title", FIELD_IDENTIFIES},
    {"answer", "Answer", CELL_LINKED_HTML, "answers faqanswer a reply response body text"},
    {"keywords", "Keywords", CELL_TEXT, "tags"},
    {"examples", "Other ways to ask", CELL_TEXT, "phrasings"},
    {0},
};

G_STATIC_ASSERT(G_N_ELEMENTS(product_fields) <= IMPORT_MAX_FIELDS);
G_STATIC_ASSERT(G_N_ELEMENTS(order_fields) <= IMPORT_MAX_FIELDS);

static const char *const of_orders[] = {"lineitemname", "orderdate", "dateordered", "ordertotal",
                                        "orderstatus",  "saledate",  "snapshotof",  NULL};
static const char *const of_products[] = {"handle", "urlhandle", "regularprice", "variantprice",
                                          NULL};

static const struct import_kind kinds[] = {
    {"products", "the product's name or SKU", product_fields, of_orders, order_fields},
    {"orders", "the order number", order_fields, of_products},
    {"faq", "the question", faq_fields, of_products},
};

const struct import_kind *import_kind_find(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_equal(kinds[i].name, name))
            return &kinds[i];
    }
    return fail(error, ERROR_NOT_FOUND, "Choose products, orders or faq.");
}

int import_field_index(const struct import_kind *kind, const char *name)
{
    for (int i = 0; kind->fields[i].name; i++) {
        if (g_str_equal(kind->fields[i].name, name))
            return i;
    }
    return -1;
}
